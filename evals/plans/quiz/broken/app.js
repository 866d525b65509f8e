let score = 0;

document.querySelector('#guess').addEventListener('click', () => {
  const isRight = document.querySelector('#answer').value.trim().toLowerCase() === 'paris';
  score += 1;
  document.querySelector('#score').textContent = score;
});

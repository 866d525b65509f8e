let score = 0;

document.getElementById('pick').addEventListener('click', () => {
  score += 1;
  document.getElementById('score').textContent = score;
  chime();
});

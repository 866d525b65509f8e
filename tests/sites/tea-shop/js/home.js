const advice = document.getElementById('advice');

document.getElementById('green').addEventListener('click', () => {
  advice.textContent = 'Green tea: two minutes at 80 °C.';
});
document.getElementById('black').addEventListener('click', () => {
  advice.textContent = 'Black tea: four minutes at 100 °C.';
});

document.getElementById('newsletter').addEventListener('submit', (event) => {
  event.preventDefault();
  event.target.reset();
  document.getElementById('signed-up').textContent = 'Thank you for subscribing!';
});

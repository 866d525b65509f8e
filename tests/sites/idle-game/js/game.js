import { whenLoaded } from './loading.js';
import { playChime } from './mixer.js';

const COST = 5;
const state = { score: 0, miners: 0 };

function render() {
  document.getElementById('score').textContent = state.score;
  document.getElementById('miners').textContent = state.miners;
  document.getElementById('hire').disabled = state.score < COST;
}

function mine() {
  state.score += 1;
  playChime(880);
  render();
}

function hire() {
  state.score -= COST;
  state.miners += 1;
  playChime(440);
  render();
}

function tick() {
  state.score += state.miners;
  render();
}

whenLoaded(() => {
  document.getElementById('mine').addEventListener('click', mine);
  document.getElementById('hire').addEventListener('click', hire);
  setInterval(tick, 1000);
  render();
});

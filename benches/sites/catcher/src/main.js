import { initAudio, toggleMute } from './audio.js';
import { Game } from './game.js';

const canvas = document.getElementById('game');
const startButton = document.getElementById('start');
const restartButton = document.getElementById('restart');
const muteButton = document.getElementById('mute');
const game = new Game(canvas);
const held = new Set();

function play() {
  initAudio();
  game.reset();
  game.running = true;
  startButton.hidden = true;
  restartButton.hidden = false;
}

startButton.addEventListener('click', play);
restartButton.addEventListener('click', play);
muteButton.addEventListener('click', () => {
  muteButton.textContent = toggleMute() ? 'Sound: off' : 'Sound: on';
});
window.addEventListener('keydown', (e) => held.add(e.key));
window.addEventListener('keyup', (e) => held.delete(e.key));
canvas.addEventListener('touchmove', (e) => {
  game.x = e.touches[0].clientX - canvas.getBoundingClientRect().left;
});

let last = 0;
function frame(now) {
  const dt = Math.min((now - last) / 1000, 0.05);
  last = now;
  if (game.running) game.update(dt, held.has('ArrowRight') - held.has('ArrowLeft'));
  game.draw();
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);

const context = document.getElementById('field').getContext('2d');
const held = {};
let audio;
let running = false;
let score = 0;
let paddle = 100;
let drop = { x: 120, y: 0 };

function beep() {
  if (!document.getElementById('sound').checked) return;
  audio ??= new AudioContext();
  const tone = audio.createOscillator();
  const volume = audio.createGain();
  volume.gain.value = 0.2;
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.05);
}

function update() {
  if (held.ArrowLeft) paddle = Math.max(paddle - 3, 0);
  if (held.ArrowRight) paddle = Math.min(paddle + 3, 160);
  drop.y += 4;
  if (drop.y < 150) return;
  if (drop.x >= paddle && drop.x <= paddle + 80) {
    score += 1;
    beep();
  }
  drop = { x: Math.random() * 240, y: 0 };
}

function frame() {
  if (running) update();
  context.clearRect(0, 0, 240, 160);
  context.fillRect(paddle, 150, 80, 6);
  context.fillRect(drop.x, drop.y, 4, 4);
  context.fillText(`Score: ${score}`, 4, 12);
  requestAnimationFrame(frame);
}

addEventListener('keydown', (event) => { held[event.key] = true; });
addEventListener('keyup', (event) => { held[event.key] = false; });
document.getElementById('start').onclick = () => { running = true; };
document.getElementById('restart').onclick = () => {
  score = 0;
  drop = { x: Math.random() * 240, y: 0 };
};
frame();

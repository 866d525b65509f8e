import { settings } from './settings.js';

let context;
let master;
let muted = false;

export function initAudio() {
  if (context) return;
  context = new AudioContext();
  master = context.createGain();
  master.gain.value = settings.volume;
  master.connect(context.destination);
}

export function toggleMute() {
  muted = !muted;
  return muted;
}

export function beep(frequency, seconds = 0.15) {
  if (!context || muted || !settings.effects) return;
  const oscillator = context.createOscillator();
  oscillator.frequency.value = frequency;
  oscillator.connect(master);
  oscillator.start();
  oscillator.stop(context.currentTime + seconds);
}

import { session } from './profile.js';

const VOLUME = 0.3;
let context;

export function playChime(pitch) {
  if (session.muted) return;
  context ??= new AudioContext();
  const tone = context.createOscillator();
  const gain = context.createGain();
  tone.frequency.value = pitch;
  gain.gain.value = VOLUME;
  tone.connect(gain).connect(context.destination);
  tone.start();
  tone.stop(context.currentTime + 0.2);
}

import { isHushed } from './layout.js';

const sample = new Audio('clink.wav');

export function clink() {
  if (isHushed()) return;
  sample.currentTime = 0;
  sample.play().catch(() => {});
}

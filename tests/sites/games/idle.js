import { clink } from './mixer.js';

const mine = { gold: 0, drills: 0 };

function show() {
  document.getElementById('gold').textContent = mine.gold;
}

document.getElementById('dig').onclick = () => {
  mine.gold += 1;
  clink();
  show();
};
document.getElementById('drill').onclick = () => {
  if (mine.gold < 50) return;
  mine.gold -= 50;
  mine.drills += 1;
  show();
};
setInterval(() => {
  mine.gold += mine.drills;
  show();
}, 1000);

const fresh = () => ({ buns: 0, perClick: 1, perSecond: 0, owned: { pin: 0, oven: 0 } });
let state = JSON.parse(localStorage.getItem('bunBaron')) || fresh();

const UPGRADES = [
  { id: 'pin', name: 'Rolling pin (+1 per click)', base: 10, apply: () => (state.perClick += 1) },
  { id: 'oven', name: 'Oven (+1 per second)', base: 20, apply: () => (state.perSecond += 1) },
];
const costOf = (upgrade) => Math.ceil(upgrade.base * 1.5 ** state.owned[upgrade.id]);

function updateUI() {
  document.getElementById('buns').textContent = state.buns;
  document.getElementById('perClick').textContent = state.perClick;
  document.getElementById('perSecond').textContent = state.perSecond;
  UPGRADES.forEach((upgrade) => {
    const button = document.getElementById(upgrade.id);
    button.textContent = `${upgrade.name}: ${costOf(upgrade)} buns`;
    button.disabled = state.buns < costOf(upgrade);
  });
}

function buy(upgrade) {
  state.buns -= costOf(upgrade);
  state.owned[upgrade.id]++;
  upgrade.apply();
  Sfx.play('coin');
  updateUI();
}

UPGRADES.forEach((upgrade) => {
  const button = document.createElement('button');
  button.id = upgrade.id;
  button.onclick = () => buy(upgrade);
  document.getElementById('upgrades').appendChild(button);
});

document.getElementById('bake').addEventListener('click', () => {
  state.buns += state.perClick;
  Sfx.play('pop');
  updateUI();
});

document.getElementById('reset').addEventListener('click', () => {
  state = fresh();
  updateUI();
});

// Production and autosave
setInterval(() => {
  state.buns += state.perSecond;
  localStorage.setItem('bunBaron', JSON.stringify(state));
  updateUI();
}, 1000);

updateUI();

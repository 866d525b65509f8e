const FRUIT = { apple: '🍎', pear: '🍐', cherry: '🍒', lemon: '🍋', grapes: '🍇', peach: '🍑' };
const SECONDS = 60;
const $ = (id) => document.getElementById(id);

let best = store.get('best', 180);
let recent = store.get('recent', [{ score: 180, pairs: 3 }, { score: 120, pairs: 2 }, { score: 60, pairs: 1 }]);
let cards, open, score, timeLeft, clock, hideTimer;
let phase; // ready, playing, paused or over

function say(text) {
  $('status').textContent = text;
}

function shuffle(list) {
  for (let i = list.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [list[i], list[j]] = [list[j], list[i]];
  }
  return list;
}

function newGame() {
  clearInterval(clock);
  clearTimeout(hideTimer);
  const names = Object.keys(FRUIT);
  cards = shuffle([...names, ...names]).map((name) => ({ name, matched: false }));
  open = [];
  score = 0;
  timeLeft = SECONDS;
  phase = 'ready';
  $('board').replaceChildren(...cards.map((card) => {
    card.button = document.createElement('button');
    card.button.type = 'button';
    card.button.addEventListener('click', () => flip(card));
    return card.button;
  }));
  say('Turn over a card to start.');
  render();
}

function startClock() {
  phase = 'playing';
  clock = setInterval(() => {
    timeLeft -= 1;
    if (timeLeft <= 0) finish(false);
    render();
  }, 1000);
}

function hideMiss() {
  clearTimeout(hideTimer);
  open = [];
  render();
}

function flip(card) {
  if (phase === 'paused' || phase === 'over' || card.matched) return;
  if (open.length === 2) hideMiss();
  if (open.includes(card)) return;
  if (phase === 'ready') startClock();
  open.push(card);
  if (open.length === 1) {
    sound.play('flip');
    say(`Find the other ${card.name}.`);
  } else if (open[0].name === card.name) {
    open.forEach((each) => { each.matched = true; });
    open = [];
    score += 100;
    sound.play('match');
    say('A pair!');
    if (cards.every((each) => each.matched)) finish(true);
  } else {
    score = Math.max(0, score - 10);
    sound.play('miss');
    say(`No match: ${open[0].name} and ${card.name}.`);
    hideTimer = setTimeout(hideMiss, 800);
  }
  render();
}

function finish(won) {
  clearInterval(clock);
  phase = 'over';
  if (won) score += timeLeft * 5;
  const record = score > best;
  if (record) {
    best = score;
    store.set('best', best);
  }
  recent = [{ score, pairs: cards.filter((card) => card.matched).length / 2 }, ...recent].slice(0, 5);
  store.set('recent', recent);
  sound.play(won ? 'win' : 'lose');
  say(`${won ? 'You won!' : 'Time is up.'} You scored ${score}.${record ? ' A new best!' : ''}`);
  renderRecent();
}

function togglePause() {
  if (phase === 'playing') {
    clearInterval(clock);
    phase = 'paused';
    say('Paused.');
  } else if (phase === 'paused') {
    startClock();
    say('Game on.');
  }
  render();
}

function render() {
  $('score').textContent = score;
  $('time').textContent = timeLeft;
  $('best').textContent = best;
  $('pause').textContent = phase === 'paused' ? 'Resume' : 'Pause';
  $('pause').disabled = phase === 'ready' || phase === 'over';
  $('mute').textContent = sound.isMuted() ? 'Unmute' : 'Mute';
  cards.forEach((card, i) => {
    const up = card.matched || open.includes(card);
    card.button.className = `card${up ? ' up' : ''}${card.matched ? ' matched' : ''}`;
    card.button.textContent = up ? FRUIT[card.name] : '?';
    card.button.disabled = phase === 'paused' || phase === 'over';
    card.button.setAttribute('aria-label', `Card ${i + 1}, ${up ? card.name : 'face down'}${card.matched ? ', matched' : ''}`);
  });
}

function renderRecent() {
  $('recent').replaceChildren(...recent.map((game) => {
    const item = document.createElement('li');
    item.textContent = `${game.score} points, ${game.pairs} of 6 pairs`;
    return item;
  }));
}

$('new').addEventListener('click', newGame);
$('pause').addEventListener('click', togglePause);
$('mute').addEventListener('click', () => {
  sound.toggle();
  render();
});
newGame();
renderRecent();

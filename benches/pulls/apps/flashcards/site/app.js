const KEY = 'recall.decks';
const SEED = [
  { name: 'World capitals', rounds: [{ right: 1, total: 4 }], cards: [
    { front: 'Capital of Peru', back: 'Lima', known: true },
    { front: 'Capital of Australia', back: 'Canberra', known: false },
    { front: 'Capital of Kenya', back: 'Nairobi', known: false },
    { front: 'Capital of Canada', back: 'Ottawa', known: false },
  ] },
  { name: 'Spanish basics', rounds: [{ right: 2, total: 3 }], cards: [
    { front: 'Thank you', back: 'Gracias', known: true },
    { front: 'Good morning', back: 'Buenos días', known: true },
    { front: 'See you later', back: 'Hasta luego', known: false },
  ] },
];

function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? SEED;
  } catch {
    return SEED;
  }
}

function save() {
  localStorage.setItem(KEY, JSON.stringify(decks));
}

const decks = load();
let deck = null;
let editing = null;
let round = null;

const $ = (id) => document.getElementById(id);

function el(tag, props, ...children) {
  const node = Object.assign(document.createElement(tag), props);
  node.append(...children);
  return node;
}

function action(text, subject, onclick) {
  return el('button', { ariaLabel: `${text} ${subject}`, onclick }, text);
}

function show(id) {
  for (const section of document.querySelectorAll('main > section')) section.hidden = section.id !== id;
  $(id).querySelector('h2').focus();
}

function progress({ cards }) {
  return `${cards.filter((card) => card.known).length} of ${cards.length} known`;
}

function renderDecks() {
  $('decks').replaceChildren(...decks.map((item) => el('li', {},
    el('strong', { className: 'text' }, item.name),
    el('span', { className: 'note' }, progress(item)),
    action('Open', item.name, () => openDeck(item)),
  )));
}

function openDeck(item) {
  deck = item;
  edit(null);
  renderCards();
  show('deck');
}

function renderCards() {
  $('deck-title').textContent = deck.name;
  $('deck-progress').textContent = `${progress(deck)}. Rounds finished: ${deck.rounds.length}.`;
  $('study').disabled = deck.cards.length === 0;
  $('cards').replaceChildren(...deck.cards.map((card, index) => el('li', {},
    el('span', { className: 'text' }, `${card.front} — ${card.back}`),
    el('span', { className: 'note' }, card.known ? 'Known' : 'Learning'),
    action('Edit', card.front, () => { edit(card); $('front').focus(); }),
    action('Delete', card.front, () => removeCard(index)),
  )));
}

function edit(card) {
  editing = card;
  $('form-title').textContent = card ? 'Edit card' : 'Add a card';
  $('front').value = card?.front ?? '';
  $('answer').value = card?.back ?? '';
  $('cancel').hidden = !card;
  $('card-error').textContent = '';
}

function removeCard(index) {
  const [removed] = deck.cards.splice(index, 1);
  if (removed === editing) edit(null);
  save();
  renderCards();
  $('deck-title').focus();
}

function startRound() {
  round = { cards: [...deck.cards], at: 0, right: 0 };
  renderRound(false);
  show('round');
}

function renderRound(revealed) {
  const card = round.cards[round.at];
  $('position').textContent = `Card ${round.at + 1} of ${round.cards.length}`;
  $('question').textContent = card.front;
  $('solution').textContent = card.back;
  for (const id of ['solution', 'right', 'wrong']) $(id).hidden = !revealed;
  $('reveal').hidden = revealed;
  $(revealed ? 'right' : 'reveal').focus();
}

function grade(known) {
  round.cards[round.at].known = known;
  if (known) round.right += 1;
  round.at += 1;
  save();
  if (round.at < round.cards.length) renderRound(false);
  else finishRound();
}

function finishRound() {
  const total = round.cards.length;
  deck.rounds.push({ right: round.right, total });
  save();
  $('score').textContent = `You knew ${round.right} of ${total} (${Math.round((round.right / total) * 100)}%).`;
  show('result');
}

$('deck-form').addEventListener('submit', (event) => {
  event.preventDefault();
  const name = $('deck-name').value.trim();
  const taken = decks.some((item) => item.name.toLowerCase() === name.toLowerCase());
  $('deck-error').textContent = !name ? 'Give the deck a name.' : taken ? 'You already have a deck with that name.' : '';
  if (!name || taken) return;
  decks.push({ name, rounds: [], cards: [] });
  save();
  $('deck-name').value = '';
  renderDecks();
});

$('card-form').addEventListener('submit', (event) => {
  event.preventDefault();
  const front = $('front').value.trim();
  const back = $('answer').value.trim();
  if (!front || !back) {
    $('card-error').textContent = 'Fill in both the question and the answer.';
    return;
  }
  if (editing) Object.assign(editing, { front, back });
  else deck.cards.push({ front, back, known: false });
  save();
  edit(null);
  renderCards();
  $('front').focus();
});

$('cancel').addEventListener('click', () => { edit(null); $('front').focus(); });
$('back').addEventListener('click', () => { renderDecks(); show('home'); });
$('study').addEventListener('click', startRound);
$('again').addEventListener('click', startRound);
$('reveal').addEventListener('click', () => renderRound(true));
$('right').addEventListener('click', () => grade(true));
$('wrong').addEventListener('click', () => grade(false));
$('stop').addEventListener('click', () => openDeck(deck));
$('done').addEventListener('click', () => openDeck(deck));

renderDecks();

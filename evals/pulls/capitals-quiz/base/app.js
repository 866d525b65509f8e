import { answer, current, newGame } from './game.js';

const $ = (id) => document.getElementById(id);
let game = newGame();

function option(text, value) {
  const label = document.createElement('label');
  const input = document.createElement('input');
  Object.assign(input, { type: 'radio', name: 'choice', value, required: true });
  label.append(input, text);
  return label;
}

function render() {
  const question = current(game);
  $('form').hidden = !question;
  $('score').textContent = `${question ? 'Score' : 'Final score'}: ${game.score}`;
  if (!question) return;
  $('progress').textContent = `Question ${game.index + 1} of ${game.questions.length}`;
  $('question').textContent = `What is the capital of ${question.country}?`;
  $('options').replaceChildren(...question.options.map(option));
}

$('form').addEventListener('submit', (event) => {
  event.preventDefault();
  const question = current(game);
  const right = answer(game, Number(new FormData($('form')).get('choice')));
  $('feedback').textContent = right ? 'Correct!' : `No, it is ${question.options[question.answer]}.`;
  render();
});

$('restart').addEventListener('click', () => {
  game = newGame();
  $('feedback').textContent = '';
  render();
});

render();

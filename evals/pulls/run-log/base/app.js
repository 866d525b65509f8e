import { count, distance, pace } from './format.js';
import { newestFirst, totalKm } from './stats.js';

const $ = (id) => document.getElementById(id);
const runs = [];

function row(cells) {
  const tr = document.createElement('tr');
  for (const text of cells) tr.insertCell().textContent = text;
  return tr;
}

function render() {
  $('runs').replaceChildren(...newestFirst(runs).map((run) =>
    row([run.date, distance(run.km), `${run.minutes} min`, pace(run.minutes, run.km)])));
  $('summary').textContent = runs.length
    ? `${count(runs.length, 'run')}, ${distance(totalKm(runs))} in all.`
    : 'No runs yet.';
}

$('form').addEventListener('submit', (event) => {
  event.preventDefault();
  runs.push({
    date: $('date').value,
    km: $('km').valueAsNumber,
    minutes: $('minutes').valueAsNumber,
  });
  $('form').reset();
  render();
});

render();

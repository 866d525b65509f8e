import { all, book, cancel } from './schedule.js';

const $ = (id) => document.getElementById(id);
const FIELDS = ['name', 'room', 'start', 'end'];

function action(text, booking, handler) {
  const button = document.createElement('button');
  button.textContent = text;
  button.setAttribute('aria-label', `${text} ${booking.name}`);
  button.addEventListener('click', handler);
  return button;
}

function render() {
  $('list').replaceChildren(...all().map((booking) => {
    const item = document.createElement('li');
    item.append(`${booking.start}–${booking.end} ${booking.room}: ${booking.name}`);
    item.append(action('Cancel', booking, () => {
      cancel(booking.id);
      $('message').textContent = `Cancelled ${booking.name}.`;
      render();
    }));
    return item;
  }));
}

$('form').addEventListener('submit', (event) => {
  event.preventDefault();
  const draft = Object.fromEntries(FIELDS.map((id) => [id, $(id).value.trim()]));
  const problem = book(draft);
  $('message').textContent = problem ?? `Booked ${draft.name}.`;
  if (problem) return;
  $('form').reset();
  render();
});

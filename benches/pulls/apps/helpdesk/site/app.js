const $ = (id) => document.getElementById(id);
const MOVES = {
  Open: { label: 'Start', to: 'In progress' },
  'In progress': { label: 'Resolve', to: 'Resolved' },
  Resolved: { label: 'Reopen', to: 'Open' },
};

let current = null;

function el(tag, props, ...children) {
  const node = Object.assign(document.createElement(tag), props);
  node.append(...children);
  return node;
}

function notify(text) {
  $('notice').textContent = text;
}

function card(ticket) {
  const move = MOVES[ticket.status];
  const button = el('button', { id: `move-${ticket.id}`, ariaLabel: `${move.label} #${ticket.id}` }, move.label);
  button.addEventListener('click', () => {
    updateTicket(ticket.id, { status: move.to });
    notify(`Ticket #${ticket.id} moved to ${move.to}.`);
    renderBoard();
    $(`move-${ticket.id}`).focus();
  });
  return el(
    'li',
    { className: `card ${ticket.priority.toLowerCase()}` },
    el('a', { href: `#/tickets/${ticket.id}` }, `#${ticket.id} ${ticket.subject}`),
    el('p', { className: 'meta' }, `${ticket.priority} · ${ticket.team}`),
    button,
  );
}

function renderBoard() {
  const query = $('search').value.trim().toLowerCase();
  const team = $('team-filter').value;
  const shown = state.tickets
    .filter((ticket) => `#${ticket.id} ${ticket.subject} ${ticket.email}`.toLowerCase().includes(query))
    .filter((ticket) => !team || ticket.team === team)
    .sort((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) || a.id - b.id);
  $('columns').replaceChildren(
    ...STATUSES.map((status) => {
      const tickets = shown.filter((ticket) => ticket.status === status);
      const list = tickets.length ? el('ul', {}, ...tickets.map(card)) : el('p', { className: 'meta' }, 'No tickets.');
      return el('section', { ariaLabel: status }, el('h2', {}, `${status} (${tickets.length})`), list);
    }),
  );
}

function renderDetail() {
  $('heading').textContent = `#${current.id} ${current.subject}`;
  $('meta').textContent = `${current.priority} priority · from ${current.email}`;
  $('body').textContent = current.description;
  $('status').value = current.status;
  $('team').value = current.team;
  $('no-replies').hidden = current.replies.length > 0;
  $('replies').replaceChildren(...current.replies.map((text) => el('li', {}, text)));
}

function route() {
  const match = location.hash.match(/^#\/tickets\/(\d+)$/);
  current = match ? findTicket(Number(match[1])) : null;
  $('board').hidden = Boolean(current);
  $('detail').hidden = !current;
  if (current) {
    notify('');
    $('reply-form').reset();
    renderDetail();
    $('heading').focus();
  } else {
    if (match) notify(`Ticket #${match[1]} does not exist.`);
    renderBoard();
  }
}

$('status').append(...STATUSES.map((status) => new Option(status)));
$('team').append(...TEAMS.map((team) => new Option(team)));
$('team-filter').append(...TEAMS.map((team) => new Option(team)));

$('search').addEventListener('input', renderBoard);
$('team-filter').addEventListener('change', renderBoard);

$('status').addEventListener('change', () => {
  updateTicket(current.id, { status: $('status').value });
  notify(`Ticket #${current.id} moved to ${current.status}.`);
});

$('team').addEventListener('change', () => {
  updateTicket(current.id, { team: $('team').value });
  notify(`Team of ticket #${current.id} set to ${current.team}.`);
});

$('reply-form').addEventListener('submit', (event) => {
  event.preventDefault();
  const text = $('reply').value.trim();
  if (!text) return notify('Write a reply first.');
  addReply(current.id, text);
  event.target.reset();
  notify('Reply added.');
  renderDetail();
});

$('delete').addEventListener('click', () => {
  const { id } = current;
  if (!confirm(`Delete ticket #${id}? This cannot be undone.`)) return;
  deleteTicket(id);
  notify(`Ticket #${id} deleted.`);
  location.hash = '#/';
});

$('new').addEventListener('click', () => {
  $('new-form').reset();
  $('new-dialog').showModal();
});

$('new-cancel').addEventListener('click', () => $('new-dialog').close());

$('new-form').addEventListener('submit', (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(event.target));
  const ticket = createTicket({ ...fields, subject: fields.subject.trim() });
  $('new-dialog').close();
  $('search').value = '';
  $('team-filter').value = '';
  notify(`Ticket #${ticket.id} created.`);
  if (current) location.hash = '#/';
  else renderBoard();
});

window.addEventListener('hashchange', route);
route();

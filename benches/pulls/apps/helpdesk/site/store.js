const KEY = 'helpdesk';
const STATUSES = ['Open', 'In progress', 'Resolved'];
const PRIORITIES = ['Urgent', 'Normal', 'Low'];
const TEAMS = ['Unassigned', 'Accounts', 'Hardware', 'Network'];

const SEED = {
  nextId: 107,
  tickets: [
    { id: 101, subject: 'Printer jams on double-sided jobs', email: 'reception@example.com', priority: 'Low', status: 'Open', team: 'Hardware',
      description: 'Single-sided pages print without trouble.', replies: [] },
    { id: 102, subject: 'VPN drops every ten minutes', email: 'sales@example.com', priority: 'Urgent', status: 'In progress', team: 'Network',
      description: 'It started after the last client update.', replies: ['Reproduced on a test laptop. Checking the gateway logs.'] },
    { id: 103, subject: 'Locked out of payroll', email: 'finance@example.com', priority: 'Urgent', status: 'Open', team: 'Accounts',
      description: 'The reset link says that it has expired.', replies: [] },
    { id: 104, subject: 'Second monitor for the front desk', email: 'reception@example.com', priority: 'Normal', status: 'Resolved', team: 'Hardware',
      description: 'Any size will do.', replies: ['Ordered.', 'Delivered and set up.'] },
    { id: 105, subject: 'Weak Wi-Fi in the meeting room', email: 'office@example.com', priority: 'Normal', status: 'Open', team: 'Unassigned',
      description: 'Video calls freeze at the far end of the table.', replies: [] },
    { id: 106, subject: 'Shared mailbox for returns', email: 'warehouse@example.com', priority: 'Low', status: 'In progress', team: 'Accounts',
      description: 'Three people need access.', replies: [] },
  ],
};

function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? SEED;
  } catch {
    return SEED;
  }
}

const state = load();

function save() {
  localStorage.setItem(KEY, JSON.stringify(state));
}

function findTicket(id) {
  return state.tickets.find((ticket) => ticket.id === id);
}

function createTicket(fields) {
  const ticket = { ...fields, id: state.nextId++, status: 'Open', team: 'Unassigned', replies: [] };
  state.tickets.push(ticket);
  save();
  return ticket;
}

function updateTicket(id, changes) {
  Object.assign(findTicket(id), changes);
  save();
}

function addReply(id, text) {
  findTicket(id).replies.push(text);
  save();
}

function deleteTicket(id) {
  state.tickets = state.tickets.filter((ticket) => ticket.id !== id);
  save();
}

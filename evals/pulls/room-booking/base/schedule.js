let bookings = [];
let nextId = 1;

function minutes(time) {
  const [hours, mins] = time.split(':').map(Number);
  return hours * 60 + mins;
}

function overlaps(a, b) {
  return minutes(a.start) < minutes(b.end) && minutes(b.start) < minutes(a.end);
}

function problemWith(draft, others) {
  if (!draft.name) return 'Give the meeting a name.';
  if (minutes(draft.end) <= minutes(draft.start)) return 'The end must be after the start.';
  const clash = others.find((other) => overlaps(other, draft));
  return clash ? `That clashes with ${clash.name}.` : null;
}

export function book(draft) {
  const problem = problemWith(draft, bookings.filter((b) => b.room === draft.room));
  if (!problem) bookings.push({ ...draft, id: nextId++ });
  return problem;
}

export function cancel(id) {
  bookings = bookings.filter((b) => b.id !== id);
}

export function all() {
  return [...bookings].sort((a, b) => minutes(a.start) - minutes(b.start));
}

// Days are passed around as local YYYY-MM-DD strings.
const pad = (n) => String(n).padStart(2, '0');
const toDay = (date) => `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
const toDate = (day) => new Date(`${day}T12:00:00`);

export const today = () => toDay(new Date());

export function addDays(day, count) {
  const date = toDate(day);
  date.setDate(date.getDate() + count);
  return toDay(date);
}

export const mondayOf = (day) => addDays(day, -((toDate(day).getDay() + 6) % 7));
export const daysOf = (monday) => Array.from({ length: 7 }, (_, i) => addDays(monday, i));
export const formatDay = (day) =>
  toDate(day).toLocaleDateString('en-GB', { weekday: 'short', day: 'numeric', month: 'short' });

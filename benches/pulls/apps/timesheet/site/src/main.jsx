import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { addDays, daysOf, formatDay, mondayOf, today } from './dates.js';
import { EntryForm } from './EntryForm.jsx';
import { PROJECTS, useEntries } from './store.js';
import './main.css';

const sum = (list) => list.reduce((total, e) => total + e.hours, 0);
const formatHours = (hours) => `${hours.toFixed(2)} h`;

function App() {
  const { entries, add, update, remove } = useEntries();
  const [monday, setMonday] = useState(() => mondayOf(today()));
  const [editingId, setEditingId] = useState(null);
  const [status, setStatus] = useState('');

  const days = daysOf(monday);
  const week = entries.filter((e) => days.includes(e.day)).sort((a, b) => a.day.localeCompare(b.day));
  const editing = week.find((e) => e.id === editingId);

  function goTo(day) {
    setMonday(mondayOf(day));
    setEditingId(null);
    setStatus('');
  }

  function save(fields) {
    if (editing) update(editing.id, fields);
    else add(fields);
    setStatus(editing ? 'Entry updated.' : 'Entry added.');
    setEditingId(null);
  }

  function discard(entry) {
    remove(entry.id);
    if (entry.id === editingId) setEditingId(null);
    setStatus('Entry deleted.');
  }

  return (
    <main>
      <h1>Timesheet</h1>
      <nav aria-label="Weeks">
        <button onClick={() => goTo(addDays(monday, -7))}>Previous week</button>
        <button onClick={() => goTo(today())}>This week</button>
        <button onClick={() => goTo(addDays(monday, 7))}>Next week</button>
      </nav>
      <p className="range">{formatDay(days[0])} to {formatDay(days[6])} {days[6].slice(0, 4)}</p>
      <EntryForm key={`${monday}/${editingId}`} days={days} entry={editing} onSave={save} onCancel={() => setEditingId(null)} />
      <p role="status">{status}</p>
      <section className="card">
        <h2>Entries</h2>
        {week.length === 0 && <p>No time logged in this week.</p>}
        <ul className="entries">
          {week.map((e) => (
            <li key={e.id}>
              <div className="what">
                <strong>{e.project}</strong> {e.note}
                <small>{formatDay(e.day)} · {e.billable ? 'Billable' : 'Not billable'}</small>
              </div>
              <span>{formatHours(e.hours)}</span>
              <button aria-label={`Edit ${e.project}, ${formatDay(e.day)}`} onClick={() => setEditingId(e.id)}>Edit</button>
              <button aria-label={`Delete ${e.project}, ${formatDay(e.day)}`} onClick={() => discard(e)}>Delete</button>
            </li>
          ))}
        </ul>
      </section>
      <section className="card">
        <h2>Totals</h2>
        <table>
          <tbody>
            {PROJECTS.map((p) => (
              <tr key={p}><th scope="row">{p}</th><td>{formatHours(sum(week.filter((e) => e.project === p)))}</td></tr>
            ))}
          </tbody>
          <tfoot>
            <tr><th scope="row">Week total</th><td>{formatHours(sum(week))}</td></tr>
            <tr><th scope="row">Of which billable</th><td>{formatHours(sum(week.filter((e) => e.billable)))}</td></tr>
          </tfoot>
        </table>
      </section>
    </main>
  );
}

createRoot(document.getElementById('root')).render(<App />);

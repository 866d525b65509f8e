import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import ExerciseForm from './ExerciseForm.jsx';
import { DAYS, MUSCLES, loadPlan, nextId, savePlan, totalsOf } from './plan.js';
import './styles.css';

const format = (n) => n.toLocaleString('en-US');

function WeeklyTotals({ plan }) {
  const totals = totalsOf(plan);
  return (
    <section className="card" id="totals">
      <h2>Weekly totals</h2>
      <dl className="stats">
        <div><dt>Sets</dt><dd>{totals.sets}</dd></div>
        <div><dt>Reps</dt><dd>{format(totals.reps)}</dd></div>
        <div><dt>Volume</dt><dd>{format(totals.volume)} kg</dd></div>
        <div><dt>Completed</dt><dd>{totals.done} of {plan.length}</dd></div>
      </dl>
      <ul className="chips" aria-label="Sets per muscle group">
        {MUSCLES.map((m) => <li key={m}>{m}: {totalsOf(plan.filter((e) => e.muscle === m)).sets} sets</li>)}
      </ul>
    </section>
  );
}

function App() {
  const [plan, setPlan] = useState(loadPlan);
  const [day, setDay] = useState('Monday');
  const [copyTo, setCopyTo] = useState('Tuesday');
  const [editingId, setEditingId] = useState(null);
  const [notice, setNotice] = useState('');
  useEffect(() => savePlan(plan), [plan]);

  const workout = plan.filter((e) => e.day === day);
  const editing = plan.find((e) => e.id === editingId);
  const update = (id, changes) => setPlan(plan.map((e) => (e.id === id ? { ...e, ...changes } : e)));

  function selectDay(next) {
    setDay(next);
    setCopyTo(DAYS[(DAYS.indexOf(next) + 1) % DAYS.length]);
    setEditingId(null);
    setNotice('');
  }

  function save(values) {
    if (editing) update(editing.id, values);
    else setPlan([...plan, { ...values, id: nextId(plan), day, done: false }]);
    setEditingId(null);
    setNotice(`Saved ${values.name}.`);
  }

  function remove(exercise) {
    setPlan(plan.filter((e) => e.id !== exercise.id));
    if (exercise.id === editingId) setEditingId(null);
    setNotice(`Removed ${exercise.name}.`);
  }

  function copyWorkout() {
    const firstId = nextId(plan);
    const copies = workout.map((e, i) => ({ ...e, id: firstId + i, day: copyTo, done: false }));
    setPlan([...plan, ...copies]);
    setNotice(`Copied ${day}'s workout to ${copyTo}.`);
  }

  function startNewWeek() {
    setPlan(plan.map((e) => ({ ...e, done: false })));
    setNotice('New week started. All exercises are unticked.');
  }

  return (
    <>
      <header>
        <div><h1>GymPlan</h1><p>Plan your week, one set at a time.</p></div>
        <button onClick={startNewWeek}>Start new week</button>
      </header>
      <main>
        <WeeklyTotals plan={plan} />
        <nav className="actions" aria-label="Days of the week">
          {DAYS.map((d) => (
            <button key={d} aria-pressed={d === day} onClick={() => selectDay(d)}>
              {d} ({plan.filter((e) => e.day === d).length})
            </button>
          ))}
        </nav>
        <section className="card">
          <h2>{day} workout</h2>
          {workout.length === 0 && <p>Rest day. Nothing planned yet.</p>}
          <ul className="exercises">
            {workout.map((e) => (
              <li key={e.id} className={e.done ? 'done' : ''}>
                <label><input type="checkbox" checked={e.done} onChange={() => update(e.id, { done: !e.done })} />{e.name}</label>
                <span>{e.muscle} · {e.sets} × {e.reps} · {e.weight ? `${e.weight} kg` : 'bodyweight'}</span>
                <button aria-label={`Edit ${e.name}`} onClick={() => setEditingId(e.id)}>Edit</button>
                <button aria-label={`Remove ${e.name}`} onClick={() => remove(e)}>Remove</button>
              </li>
            ))}
          </ul>
          {workout.length > 0 && (
            <div className="actions">
              <label htmlFor="copy-to">Copy this workout to</label>
              <select id="copy-to" value={copyTo} onChange={(event) => setCopyTo(event.target.value)}>
                {DAYS.filter((d) => d !== day).map((d) => <option key={d}>{d}</option>)}
              </select>
              <button onClick={copyWorkout}>Copy workout</button>
            </div>
          )}
          <p role="status">{notice}</p>
        </section>
        <ExerciseForm key={editingId ?? 'new'} day={day} exercise={editing} onSave={save} onCancel={() => setEditingId(null)} />
      </main>
    </>
  );
}

createRoot(document.getElementById('app')).render(<App />);

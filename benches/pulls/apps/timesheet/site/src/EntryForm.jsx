import { useState } from 'react';
import { formatDay } from './dates.js';
import { PROJECTS } from './store.js';

export function EntryForm({ days, entry, onSave, onCancel }) {
  const [day, setDay] = useState(entry?.day ?? days[0]);
  const [project, setProject] = useState(entry?.project ?? PROJECTS[0]);
  const [hours, setHours] = useState(entry ? String(entry.hours) : '');
  const [note, setNote] = useState(entry?.note ?? '');
  const [billable, setBillable] = useState(entry?.billable ?? true);
  const [error, setError] = useState('');

  function submit(event) {
    event.preventDefault();
    const amount = Number(hours);
    if (!(amount > 0 && amount <= 24) || amount % 0.25 !== 0) {
      setError('Enter between 0.25 and 24 hours, in quarter hours.');
      return;
    }
    onSave({ day, project, hours: amount, note: note.trim(), billable });
    setHours('');
    setNote('');
    setError('');
  }

  return (
    <form className="card" onSubmit={submit} noValidate>
      <h2>{entry ? 'Edit entry' : 'New entry'}</h2>
      <div className="fields">
        <div>
          <label htmlFor="day">Day</label>
          <select id="day" value={day} autoFocus={Boolean(entry)} onChange={(e) => setDay(e.target.value)}>
            {days.map((d) => <option key={d} value={d}>{formatDay(d)}</option>)}
          </select>
        </div>
        <div>
          <label htmlFor="project">Project</label>
          <select id="project" value={project} onChange={(e) => setProject(e.target.value)}>
            {PROJECTS.map((p) => <option key={p}>{p}</option>)}
          </select>
        </div>
        <div>
          <label htmlFor="hours">Hours</label>
          <input id="hours" type="number" min="0.25" max="24" step="0.25" required value={hours}
            aria-invalid={Boolean(error)} aria-describedby="error" onChange={(e) => setHours(e.target.value)} />
        </div>
        <div>
          <label htmlFor="note">Note</label>
          <input id="note" maxLength={80} value={note} onChange={(e) => setNote(e.target.value)} />
        </div>
      </div>
      <label className="check">
        <input type="checkbox" checked={billable} onChange={(e) => setBillable(e.target.checked)} /> Billable
      </label>
      <p id="error" className="error" role="alert">{error}</p>
      <button className="primary">{entry ? 'Save changes' : 'Add entry'}</button>
      {entry && <button type="button" onClick={onCancel}>Cancel</button>}
    </form>
  );
}

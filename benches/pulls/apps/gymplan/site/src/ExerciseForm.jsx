import { useState } from 'react';
import { MUSCLES } from './plan.js';

const BLANK = { name: '', muscle: 'Chest', sets: '3', reps: '10', weight: '20' };

export default function ExerciseForm({ day, exercise, onSave, onCancel }) {
  const [values, setValues] = useState(exercise ?? BLANK);
  const [error, setError] = useState('');
  const bind = (field) => ({
    id: field,
    value: values[field],
    onChange: (event) => setValues({ ...values, [field]: event.target.value }),
  });

  function submit(event) {
    event.preventDefault();
    const name = values.name.trim();
    if (!name) return setError('Enter a name for the exercise.');
    onSave({
      name,
      muscle: values.muscle,
      sets: Number(values.sets),
      reps: Number(values.reps),
      weight: Number(values.weight),
    });
    setValues(BLANK);
    setError('');
  }

  return (
    <form className="card" onSubmit={submit}>
      <h2>{exercise ? `Edit ${exercise.name}` : `Add an exercise to ${day}`}</h2>
      <div className="fields">
        <div><label htmlFor="name">Exercise name</label><input {...bind('name')} maxLength={50} autoFocus={!!exercise} /></div>
        <div>
          <label htmlFor="muscle">Muscle group</label>
          <select {...bind('muscle')}>{MUSCLES.map((m) => <option key={m}>{m}</option>)}</select>
        </div>
        <div><label htmlFor="sets">Sets</label><input {...bind('sets')} type="number" min="1" max="20" required /></div>
        <div><label htmlFor="reps">Reps</label><input {...bind('reps')} type="number" min="1" max="100" required /></div>
        <div><label htmlFor="weight">Weight (kg)</label><input {...bind('weight')} type="number" min="0" max="500" step="0.25" required /></div>
      </div>
      {error && <p className="error" role="alert">{error}</p>}
      <div className="actions">
        <button className="primary">{exercise ? 'Save changes' : 'Add exercise'}</button>
        {exercise && <button type="button" onClick={onCancel}>Cancel</button>}
      </div>
    </form>
  );
}

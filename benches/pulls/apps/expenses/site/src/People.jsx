import { useState } from 'react';
import { format } from './money.js';

const standing = (cents) => (cents === 0 ? 'is settled up' : `${cents > 0 ? 'gets back' : 'owes'} ${format(Math.abs(cents))}`);

export function People({ balances, onAdd }) {
  const [name, setName] = useState('');
  const [error, setError] = useState('');

  function submit(event) {
    event.preventDefault();
    const clean = name.trim();
    if (!clean) return setError('Enter a name.');
    if (balances.some((p) => p.name.toLowerCase() === clean.toLowerCase())) return setError(`${clean} is already in the group.`);
    onAdd(clean);
    setName('');
    setError('');
  }

  return (
    <section id="people" className="card">
      <h2>People</h2>
      <ul>{balances.map((p) => <li key={p.id}><strong>{p.name}</strong> {standing(p.cents)}</li>)}</ul>
      <form className="row" onSubmit={submit}>
        <label>Name <input value={name} onChange={(e) => setName(e.target.value)} /></label>
        <button type="submit">Add person</button>
      </form>
      <p className="error" role="alert">{error}</p>
    </section>
  );
}

import { useState } from 'react';
import { parseAmount } from './money.js';
import { CATEGORIES } from './store.js';

export function ExpenseForm({ people, expense, onSave, onCancel }) {
  const [title, setTitle] = useState(expense?.title ?? '');
  const [amount, setAmount] = useState(expense ? (expense.cents / 100).toFixed(2) : '');
  const [category, setCategory] = useState(expense?.category ?? CATEGORIES[0]);
  const [paidBy, setPaidBy] = useState(expense?.paidBy ?? people[0].id);
  const [sharedBy, setSharedBy] = useState(expense?.sharedBy ?? people.map((p) => p.id));
  const [error, setError] = useState('');
  const toggle = (id) => setSharedBy(sharedBy.includes(id) ? sharedBy.filter((x) => x !== id) : [...sharedBy, id]);

  function submit(event) {
    event.preventDefault();
    const cents = parseAmount(amount);
    if (!title.trim()) return setError('Enter a description.');
    if (!cents) return setError('Enter an amount above zero, such as 12.50.');
    if (!sharedBy.length) return setError('Choose at least one person to split between.');
    onSave({ id: expense?.id, title: title.trim(), cents, category, paidBy, sharedBy });
  }

  return (
    <form className="editor" onSubmit={submit}>
      <h3>{expense ? 'Edit expense' : 'New expense'}</h3>
      <div className="row">
        <label>Description <input autoFocus value={title} onChange={(e) => setTitle(e.target.value)} /></label>
        <label>Amount ($) <input inputMode="decimal" value={amount} onChange={(e) => setAmount(e.target.value)} /></label>
        <label>Category <select value={category} onChange={(e) => setCategory(e.target.value)}>
          {CATEGORIES.map((c) => <option key={c}>{c}</option>)}
        </select></label>
        <label>Paid by <select value={paidBy} onChange={(e) => setPaidBy(Number(e.target.value))}>
          {people.map((p) => <option key={p.id} value={p.id}>{p.name}</option>)}
        </select></label>
      </div>
      <fieldset className="row">
        <legend>Split between</legend>
        {people.map((p) => (
          <label key={p.id} className="check">
            <input type="checkbox" checked={sharedBy.includes(p.id)} onChange={() => toggle(p.id)} /> {p.name}
          </label>
        ))}
      </fieldset>
      <p className="error" role="alert">{error}</p>
      <div className="row">
        <button type="submit" className="primary">Save expense</button>
        <button type="button" onClick={onCancel}>Cancel</button>
      </div>
    </form>
  );
}

import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { ExpenseForm } from './ExpenseForm.jsx';
import { People } from './People.jsx';
import { balancesOf, format, settle } from './money.js';
import { CATEGORIES, load, nextId, save } from './store.js';
import './style.css';

function App() {
  const [group, setGroup] = useState(load);
  const [editing, setEditing] = useState(null); // null, 'new' or an expense's id
  const [query, setQuery] = useState('');
  const [category, setCategory] = useState('');
  useEffect(() => save(group), [group]);

  const { people, expenses } = group;
  const nameOf = (id) => people.find((p) => p.id === id).name;
  const shown = expenses.filter((e) => (!category || e.category === category) && e.title.toLowerCase().includes(query.trim().toLowerCase()));
  const balances = balancesOf(people, expenses);
  const payments = settle(balances);

  function saveExpense(expense) {
    const next = expense.id ? expenses.map((e) => (e.id === expense.id ? expense : e)) : [...expenses, { ...expense, id: nextId(expenses) }];
    setGroup({ ...group, expenses: next });
    setEditing(null);
  }

  function deleteExpense(id) {
    setGroup({ ...group, expenses: expenses.filter((e) => e.id !== id) });
    if (editing === id) setEditing(null);
  }

  const addPerson = (name) => setGroup({ ...group, people: [...people, { id: nextId(people), name }] });

  return (
    <main>
      <h1>Fair Share: lake weekend</h1>
      <section id="expenses" className="card">
        <h2>Expenses</h2>
        <div className="row">
          <label>Search <input type="search" value={query} onChange={(e) => setQuery(e.target.value)} /></label>
          <label>Show category <select value={category} onChange={(e) => setCategory(e.target.value)}>
            <option value="">All</option>
            {CATEGORIES.map((c) => <option key={c}>{c}</option>)}
          </select></label>
          <button type="button" className="primary" onClick={() => setEditing('new')}>Add expense</button>
        </div>
        {editing && (
          <ExpenseForm key={editing} people={people} expense={expenses.find((e) => e.id === editing)} onSave={saveExpense} onCancel={() => setEditing(null)} />
        )}
        <ul>
          {shown.map((e) => (
            <li key={e.id} className="expense">
              <div className="details">
                <strong>{e.title}</strong>
                <small>{e.category} · paid by {nameOf(e.paidBy)} · for {e.sharedBy.map(nameOf).join(', ')}</small>
              </div>
              <span>{format(e.cents)}</span>
              <button type="button" aria-label={`Edit ${e.title}`} onClick={() => setEditing(e.id)}>Edit</button>
              <button type="button" aria-label={`Delete ${e.title}`} onClick={() => deleteExpense(e.id)}>Delete</button>
            </li>
          ))}
        </ul>
        <p role="status">{shown.length ? `Total shown: ${format(shown.reduce((sum, e) => sum + e.cents, 0))}` : 'No expenses to show.'}</p>
      </section>
      <People balances={balances} onAdd={addPerson} />
      <section id="payments" className="card">
        <h2>Who owes whom</h2>
        <ul>{payments.map((p) => <li key={`${p.from}>${p.to}`}>{p.from} owes {p.to} {format(p.cents)}</li>)}</ul>
        {!payments.length && <p>Everyone is settled up.</p>}
      </section>
    </main>
  );
}

createRoot(document.getElementById('root')).render(<App />);

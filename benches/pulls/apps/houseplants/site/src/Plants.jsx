import { useState } from 'react';

import { Form } from './Form.jsx';
import { loadPlants, savePlants, today } from './store.js';

const FIELDS = [
  { name: 'name', label: 'Plant name', maxLength: 40 },
  { name: 'every', label: 'Days between waterings', type: 'number', min: 1, max: 90 },
];
const days = (n) => (n === 1 ? '1 day' : `${n} days`);
const daysLeft = (plant) => plant.watered + plant.every - today();

function Card({ plant, onWater, onRemove }) {
  const left = daysLeft(plant);
  return (
    <li>
      <h3>{plant.name}</h3>
      <p>Every {days(plant.every)}</p>
      {left > 0 ? <p>Water in {days(left)}</p> : <p className="thirsty">Needs water</p>}
      <div className="row">
        <button aria-label={`Water ${plant.name}`} onClick={onWater}>
          Water
        </button>
        <button aria-label={`Remove ${plant.name}`} onClick={onRemove}>
          Remove
        </button>
      </div>
    </li>
  );
}

export function Plants({ user }) {
  const [plants, setPlants] = useState(() => loadPlants(user));
  const thirsty = plants.filter((plant) => daysLeft(plant) <= 0).length;

  function update(next) {
    setPlants(next);
    savePlants(user, next);
  }
  function add({ name, every }) {
    if (!name.trim()) throw new Error('Give the plant a name.');
    const plant = { id: crypto.randomUUID(), name: name.trim(), every: Number(every) };
    update([...plants, { ...plant, watered: today() }]);
  }
  const water = (id) => update(plants.map((p) => (p.id === id ? { ...p, watered: today() } : p)));
  const remove = (id) => update(plants.filter((p) => p.id !== id));

  return (
    <>
      <h2>{user.name}’s plants</h2>
      <p role="status">{plants.length ? `Needing water: ${thirsty} of ${plants.length}` : 'No plants yet.'}</p>
      <ul>
        {plants.map((p) => (
          <Card key={p.id} plant={p} onWater={() => water(p.id)} onRemove={() => remove(p.id)} />
        ))}
      </ul>
      <h2>Add a plant</h2>
      <Form fields={FIELDS} button="Add plant" onSubmit={add} />
    </>
  );
}

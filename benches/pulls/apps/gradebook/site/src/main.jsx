import { useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

import { PASS_MARK, average, format, grade, load, mean, save, toCsv } from './book.js';

const nextId = (prefix) => prefix + Date.now().toString(36) + Math.random().toString(36).slice(2, 6);

function MarkInput({ label, mark, outOf, onSave }) {
  const [text, setText] = useState(String(mark ?? ''));
  const [invalid, setInvalid] = useState(false);

  function commit() {
    const value = text.trim() === '' ? undefined : Number(text);
    const ok = value === undefined || (value >= 0 && value <= outOf);
    setInvalid(!ok);
    if (ok && value !== mark) onSave(value);
  }

  return (
    <>
      <input
        aria-label={label}
        aria-invalid={invalid}
        inputMode="decimal"
        value={text}
        onChange={(e) => setText(e.target.value)}
        onBlur={commit}
        onKeyDown={(e) => e.key === 'Enter' && commit()}
      />
      {invalid && <p className="error" role="alert">Enter 0 to {outOf}.</p>}
    </>
  );
}

function ConfirmRemoval({ name, onConfirm, onClose }) {
  const dialog = useRef();
  useEffect(() => { dialog.current.showModal(); }, []);
  return (
    <dialog ref={dialog} aria-labelledby="removal" onClose={onClose}>
      <h2 id="removal">Remove {name}?</h2>
      <p>The marks will be deleted too.</p>
      <form method="dialog" className="row">
        <button className="quiet">Keep</button>
        <button onClick={onConfirm}>Remove</button>
      </form>
    </dialog>
  );
}

function AddPupil({ pupils, onAdd }) {
  const [name, setName] = useState('');
  const [error, setError] = useState('');

  function submit(e) {
    e.preventDefault();
    const trimmed = name.trim();
    if (!trimmed) return setError('Enter a name.');
    if (pupils.some((p) => p.name.toLowerCase() === trimmed.toLowerCase())) return setError('That pupil is already in the class.');
    onAdd({ id: nextId('p'), name: trimmed, marks: {} });
    setName('');
    setError('');
  }

  return (
    <form onSubmit={submit}>
      <div className="row">
        <label>New pupil <input value={name} onChange={(e) => setName(e.target.value)} /></label>
        <button>Add pupil</button>
      </div>
      {error && <p className="error" role="alert">{error}</p>}
    </form>
  );
}

function Marks({ book, update }) {
  const { pupils, assessments } = book;
  const [search, setSearch] = useState('');
  const [order, setOrder] = useState('name');
  const [removing, setRemoving] = useState(null);

  const averages = Object.fromEntries(pupils.map((p) => [p.id, average(p, assessments)]));
  const shown = pupils
    .filter((p) => p.name.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => (order === 'name' ? a.name.localeCompare(b.name) : (averages[b.id] ?? -1) - (averages[a.id] ?? -1)));

  function setMark(pupil, assessment, mark) {
    update({ pupils: pupils.map((p) => (p.id === pupil.id ? { ...p, marks: { ...p.marks, [assessment.id]: mark } } : p)) });
  }

  function remove() {
    update({ pupils: pupils.filter((p) => p.id !== removing.id) });
  }

  function download() {
    const link = document.createElement('a');
    link.href = `data:text/csv;charset=utf-8,${encodeURIComponent(toCsv(book))}`;
    link.download = 'marks.csv';
    link.click();
  }

  return (
    <section aria-labelledby="marks">
      <h2 id="marks">Marks</h2>
      <div className="row">
        <label>Find a pupil <input type="search" value={search} onChange={(e) => setSearch(e.target.value)} /></label>
        <label>
          Order by
          <select value={order} onChange={(e) => setOrder(e.target.value)}>
            <option value="name">Name</option>
            <option value="average">Highest average</option>
          </select>
        </label>
        <button className="quiet" onClick={download}>Export CSV</button>
      </div>
      <div className="scroll">
        <table>
          <caption>Showing {shown.length} of {pupils.length} pupils. Leave a box empty if the work is not marked yet.</caption>
          <thead>
            <tr>
              <th scope="col">Pupil</th>
              {assessments.map((a) => <th scope="col" key={a.id}>{a.title} /{a.outOf}</th>)}
              <th scope="col">Average</th>
              <th scope="col">Grade</th>
              <th scope="col">Actions</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((p) => (
              <tr key={p.id}>
                <th scope="row">{p.name}</th>
                {assessments.map((a) => (
                  <td key={a.id}>
                    <MarkInput label={`${a.title} mark for ${p.name}`} mark={p.marks[a.id]} outOf={a.outOf} onSave={(mark) => setMark(p, a, mark)} />
                  </td>
                ))}
                <td>{format(averages[p.id], '%')}</td>
                <td className={averages[p.id] !== null && averages[p.id] < PASS_MARK ? 'below' : undefined}>{grade(averages[p.id])}</td>
                <td><button className="quiet" aria-label={`Remove ${p.name}`} onClick={() => setRemoving(p)}>Remove</button></td>
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <th scope="row">Class average</th>
              {assessments.map((a) => <td key={a.id}>{format(mean(pupils.map((p) => p.marks[a.id])))}</td>)}
              <td colSpan={3}>{format(mean(Object.values(averages)), '%')}</td>
            </tr>
          </tfoot>
        </table>
      </div>
      <AddPupil pupils={pupils} onAdd={(pupil) => update({ pupils: [...pupils, pupil] })} />
      {removing && <ConfirmRemoval name={removing.name} onConfirm={remove} onClose={() => setRemoving(null)} />}
    </section>
  );
}

function Assessments({ book, update }) {
  const { assessments } = book;
  const [title, setTitle] = useState('');
  const [outOf, setOutOf] = useState('20');

  function setWeight(id, weight) {
    update({ assessments: assessments.map((a) => (a.id === id ? { ...a, weight } : a)) });
  }

  function add(e) {
    e.preventDefault();
    update({ assessments: [...assessments, { id: nextId('a'), title: title.trim(), outOf: Number(outOf), weight: 1 }] });
    setTitle('');
  }

  return (
    <section aria-labelledby="assessments">
      <h2 id="assessments">Assessments</h2>
      <div className="row">
        {assessments.map((a) => (
          <label key={a.id}>
            {a.title} weight
            <select value={a.weight} onChange={(e) => setWeight(a.id, Number(e.target.value))}>
              {[1, 2, 3, 4].map((n) => <option key={n} value={n}>×{n}</option>)}
            </select>
          </label>
        ))}
      </div>
      <form className="row" onSubmit={add}>
        <label>New assessment <input required pattern=".*\S.*" value={title} onChange={(e) => setTitle(e.target.value)} /></label>
        <label>Out of <input required type="number" min="1" max="200" value={outOf} onChange={(e) => setOutOf(e.target.value)} /></label>
        <button>Add assessment</button>
      </form>
    </section>
  );
}

function App() {
  const [book, setBook] = useState(load);
  useEffect(() => save(book), [book]);
  const update = (changes) => setBook((current) => ({ ...current, ...changes }));
  return (
    <main>
      <h1>Gradebook: Year 9 Science</h1>
      <Marks book={book} update={update} />
      <Assessments book={book} update={update} />
    </main>
  );
}

createRoot(document.getElementById('root')).render(<App />);

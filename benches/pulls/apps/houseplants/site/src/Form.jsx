import { useState } from 'react';

export function Form({ fields, button, onSubmit }) {
  const blank = Object.fromEntries(fields.map((field) => [field.name, '']));
  const [values, setValues] = useState(blank);
  const [error, setError] = useState('');
  const change = ({ target }) => setValues({ ...values, [target.name]: target.value });

  async function submit(event) {
    event.preventDefault();
    try {
      await onSubmit(values);
      setValues(blank);
      setError('');
    } catch (problem) {
      setError(problem.message);
    }
  }

  return (
    <form onSubmit={submit}>
      {fields.map(({ label, ...input }) => (
        <label key={input.name}>
          {label}
          <input required {...input} value={values[input.name]} onChange={change} />
        </label>
      ))}
      {error && <p role="alert">{error}</p>}
      <button className="primary">{button}</button>
    </form>
  );
}

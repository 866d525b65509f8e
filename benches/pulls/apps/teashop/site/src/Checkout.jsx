import { useState } from 'react';
import { money, totals } from './shop.js';

export function Summary({ lines, code, method }) {
  const sums = totals(lines, code, method);
  return (
    <section aria-label="Order summary" aria-live="polite">
      <p>Tea: {money(sums.goods)}</p>
      {sums.discount > 0 && <p>Discount: −{money(sums.discount)}</p>}
      <p>Delivery: {sums.delivery ? money(sums.delivery) : 'Free'}</p>
      <h2>Total: {money(sums.total)}</h2>
    </section>
  );
}

function Field({ label, name, form, setForm, type = 'text' }) {
  const change = (event) => setForm({ ...form, [name]: event.target.value });
  return (
    <label>
      {label} <input required type={type} autoComplete={name} value={form[name] ?? ''} onChange={change} />
    </label>
  );
}

export function Checkout({ lines, code, onOrder }) {
  const [form, setForm] = useState({});
  const [method, setMethod] = useState('standard');
  function submit(event) {
    event.preventDefault();
    onOrder({ ...form, total: totals(lines, code, method).total });
  }
  return (
    <form onSubmit={submit}>
      <h1>Checkout</h1>
      <fieldset>
        <legend>Delivery details (all required)</legend>
        <Field label="Full name" name="name" form={form} setForm={setForm} />
        <Field label="Email" name="email" type="email" form={form} setForm={setForm} />
        <Field label="Address" name="street-address" form={form} setForm={setForm} />
        <Field label="Postcode" name="postal-code" form={form} setForm={setForm} />
        <label>
          Delivery{' '}
          <select value={method} onChange={(event) => setMethod(event.target.value)}>
            <option value="standard">Standard, 3 days</option>
            <option value="express">Express, next day</option>
          </select>
        </label>
      </fieldset>
      <Summary lines={lines} code={code} method={method} />
      <button>Place order</button>
    </form>
  );
}

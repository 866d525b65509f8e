import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Checkout, Summary } from './Checkout.jsx';
import { FREE_FROM, SIZES, TEAS, money, priceOf, teaOf } from './shop.js';

function Card({ tea, onAdd }) {
  const [size, setSize] = useState('100 g');
  return (
    <li>
      <h2>{tea.name}</h2>
      <p>
        {tea.note}. <strong>{money(priceOf(tea, size))}</strong>
      </p>
      <div className="row">
        <select aria-label={`Size of ${tea.name}`} value={size} onChange={(e) => setSize(e.target.value)}>
          {Object.keys(SIZES).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button aria-label={`Add to basket: ${tea.name}`} onClick={() => onAdd(tea.id, size)}>
          Add to basket
        </button>
      </div>
    </li>
  );
}

function Shelf({ onAdd }) {
  const [query, setQuery] = useState('');
  const wanted = query.trim().toLowerCase();
  const shown = TEAS.filter((tea) => `${tea.name} ${tea.type}`.toLowerCase().includes(wanted));
  return (
    <>
      <h1>Our teas</h1>
      <p>Standard delivery is free when you choose {money(FREE_FROM)} of tea or more.</p>
      <label>
        Search <input type="search" value={query} onChange={(e) => setQuery(e.target.value)} />
      </label>
      <p role="status">
        Showing {shown.length} of {TEAS.length} teas
      </p>
      <ul className="shelf">
        {shown.map((tea) => (
          <Card key={tea.id} tea={tea} onAdd={onAdd} />
        ))}
      </ul>
    </>
  );
}

function Basket({ lines, code, onCode, onQty }) {
  function apply(event) {
    event.preventDefault();
    onCode(new FormData(event.target).get('code').trim().toUpperCase());
  }
  return (
    <>
      <h1>Your basket</h1>
      <ul>
        {lines.map((line) => {
          const name = `${teaOf(line).name}, ${line.size}`;
          return (
            <li key={name} className="row">
              <strong>{name}</strong>
              <span className="row">
                <button
                  aria-label={`One fewer ${name}`}
                  disabled={line.qty === 1}
                  onClick={() => onQty(line, line.qty - 1)}
                >
                  −
                </button>
                <output aria-label={`Quantity of ${name}`}>{line.qty}</output>
                <button aria-label={`One more ${name}`} onClick={() => onQty(line, line.qty + 1)}>
                  +
                </button>
                {money(priceOf(teaOf(line), line.size) * line.qty)}
                <button aria-label={`Remove ${name}`} onClick={() => onQty(line, 0)}>
                  Remove
                </button>
              </span>
            </li>
          );
        })}
      </ul>
      <form onSubmit={apply}>
        <label>
          Discount code (BREW10 takes 10% off) <input name="code" defaultValue={code} />
        </label>
        <button>Apply code</button>
        <p role="alert" className="error">
          {code && code !== 'BREW10' && 'We do not know that code.'}
        </p>
      </form>
      <Summary lines={lines} code={code} method="standard" />
      <a href="#checkout">Go to checkout</a>
    </>
  );
}

function App() {
  const [page, setPage] = useState(location.hash);
  const [lines, setLines] = useState(() => JSON.parse(localStorage.getItem('basket') ?? '[]'));
  const [code, setCode] = useState(() => localStorage.getItem('code') ?? '');
  const [order, setOrder] = useState(null);
  useEffect(() => {
    const follow = () => setPage(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  useEffect(() => {
    localStorage.setItem('basket', JSON.stringify(lines));
    localStorage.setItem('code', code);
  }, [lines, code]);

  function setQty(line, qty) {
    setLines(lines.map((l) => (l === line ? { ...l, qty } : l)).filter((l) => l.qty > 0));
  }
  function add(id, size) {
    const line = lines.find((l) => l.id === id && l.size === size);
    if (line) setQty(line, line.qty + 1);
    else setLines([...lines, { id, size, qty: 1 }]);
  }
  function place(details) {
    setOrder(details);
    setLines([]);
    setCode('');
    location.hash = '#thanks';
  }
  function view() {
    if (page === '#thanks' && order) {
      return (
        <>
          <h1>Thank you, {order.name}</h1>
          <p>
            Your order comes to {money(order.total)}. We will send the invoice to {order.email}.
          </p>
        </>
      );
    }
    if (page !== '#basket' && page !== '#checkout') return <Shelf onAdd={add} />;
    if (lines.length === 0) return <h1>Your basket is empty</h1>;
    if (page === '#checkout') return <Checkout lines={lines} code={code} onOrder={place} />;
    return <Basket lines={lines} code={code} onCode={setCode} onQty={setQty} />;
  }
  return (
    <>
      <header>
        <strong>Wren &amp; Kettle</strong>
        <nav aria-live="polite">
          <a href="#teas">Teas</a>
          <a href="#basket">Basket ({lines.reduce((sum, line) => sum + line.qty, 0)})</a>
        </nav>
      </header>
      <main>{view()}</main>
    </>
  );
}

createRoot(document.getElementById('root')).render(<App />);

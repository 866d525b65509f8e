import { products } from './products.js';
import * as cart from './cart.js';

const $ = (selector) => document.querySelector(selector);
const money = (n) => `$${n.toFixed(2)}`;

function renderGrid() {
  const direction = { featured: 0, low: 1, high: -1 }[$('#sort').value];
  $('#grid').innerHTML = [...products]
    .sort((a, b) => direction * (a.price - b.price))
    .map(
      (p) => `
      <article class="card">
        <img src="${p.image}" alt="${p.name} on a shelf" width="120" height="120">
        <h2>${p.name}</h2>
        <p>${money(p.price)}</p>
        <button data-action="add" data-id="${p.id}">Add to cart</button>
      </article>`,
    )
    .join('');
}

function renderCart() {
  $('#count').textContent = cart.count();
  $('#lines').innerHTML =
    cart
      .lines()
      .map(
        (line) => `
      <li>
        ${line.name}
        <button data-action="less" data-id="${line.id}" aria-label="One fewer ${line.name}">−</button>
        <span class="qty">${line.qty}</span>
        <button data-action="more" data-id="${line.id}" aria-label="One more ${line.name}">+</button>
        <button data-action="remove" data-id="${line.id}">Remove</button>
      </li>`,
      )
      .join('') || '<li>Your cart is empty.</li>';
  $('#total').textContent = money(cart.total());
}

const actions = {
  'open-cart': () => $('#drawer').showModal(),
  'close-cart': () => $('#drawer').close(),
  add: (id) => cart.change(id, 1),
  more: (id) => cart.change(id, 1),
  less: (id) => cart.change(id, -1),
  remove: (id) => cart.remove(id),
};

document.addEventListener('click', (event) => {
  const button = event.target.closest('[data-action]');
  if (!button) return;
  actions[button.dataset.action]?.(button.dataset.id);
  renderCart();
});

$('#sort').addEventListener('change', renderGrid);

$('#reserve').addEventListener('submit', async (event) => {
  event.preventDefault();
  if (!cart.count()) {
    $('#note').textContent = 'Add a plant first.';
    return;
  }
  const body = JSON.stringify({ customer: $('#customer').value, items: cart.lines() });
  const response = await fetch('/api/reservations', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body }).catch(() => null);
  $('#note').textContent = response?.ok ? 'Reserved. See you soon!' : 'We could not reserve that. Please try again.';
  if (response?.ok) cart.clear();
  renderCart();
});

renderGrid();
renderCart();

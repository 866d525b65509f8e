import { PRODUCTS, MAX_PACKS, money, toQuantity, totals } from './pricing.js';

const $ = (id) => document.getElementById(id);
let basket = {};

function render() {
  for (const [id, cents] of Object.entries(totals(basket))) {
    $(id).textContent = money(cents);
  }
}

function fillInputs() {
  for (const product of PRODUCTS) $(product.id).value = basket[product.id] ?? 0;
}

for (const product of PRODUCTS) {
  const label = document.createElement('label');
  const input = document.createElement('input');
  Object.assign(input, { id: product.id, type: 'number', min: 0, max: MAX_PACKS });
  input.addEventListener('input', () => {
    basket[product.id] = toQuantity(input.value);
    render();
  });
  input.addEventListener('change', fillInputs);
  label.append(`${product.name} (${money(product.cents)})`, input);
  $('products').append(label);
}

$('empty').addEventListener('click', () => {
  basket = {};
  fillInputs();
  render();
});

fillInputs();
render();

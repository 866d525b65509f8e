import { products } from './products.js';

const KEY = 'fern-cart';
let quantities = JSON.parse(localStorage.getItem(KEY) ?? '{}');
const save = () => localStorage.setItem(KEY, JSON.stringify(quantities));

export const lines = () => products.filter((p) => quantities[p.id]).map((p) => ({ ...p, qty: quantities[p.id] }));
export const count = () => lines().reduce((sum, line) => sum + line.qty, 0);
export const total = () => lines().reduce((sum, line) => sum + line.price * line.qty, 0);

export function change(id, by) {
  quantities[id] = Math.max(0, (quantities[id] ?? 0) + by);
  save();
}

export function remove(id) {
  delete quantities[id];
  save();
}

export function clear() {
  quantities = {};
  save();
}

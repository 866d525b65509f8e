export const PRODUCTS = [
  { id: 'assam', name: 'Assam', cents: 800 },
  { id: 'sencha', name: 'Sencha', cents: 1250 },
  { id: 'rooibos', name: 'Rooibos', cents: 675 },
];
export const MAX_PACKS = 20;
const DELIVERY = 495;
const FREE_FROM = 4000;

export function money(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}

export function toQuantity(value) {
  const packs = Math.floor(Number(value)) || 0;
  return Math.min(MAX_PACKS, Math.max(0, packs));
}

export function totals(basket) {
  const subtotal = PRODUCTS.reduce((sum, p) => sum + p.cents * (basket[p.id] ?? 0), 0);
  const delivery = subtotal === 0 || subtotal >= FREE_FROM ? 0 : DELIVERY;
  return { subtotal, delivery, total: subtotal + delivery };
}

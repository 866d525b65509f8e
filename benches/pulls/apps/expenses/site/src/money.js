const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
export const format = (cents) => dollars.format(cents / 100);

export function parseAmount(text) {
  const value = text.trim();
  return /^\d{1,7}(\.\d{1,2})?$/.test(value) ? Math.round(Number(value) * 100) : null;
}

export function balancesOf(people, expenses) {
  const net = new Map(people.map((person) => [person.id, 0]));
  for (const { cents, paidBy, sharedBy } of expenses) {
    net.set(paidBy, net.get(paidBy) + cents);
    const share = Math.floor(cents / sharedBy.length);
    const spare = cents % sharedBy.length;
    sharedBy.forEach((id, i) => net.set(id, net.get(id) - share - (i < spare ? 1 : 0)));
  }
  return people.map((person) => ({ ...person, cents: net.get(person.id) }));
}

export function settle(balances) {
  const debtors = balances.filter((b) => b.cents < 0).map((b) => ({ ...b, cents: -b.cents }));
  const creditors = balances.filter((b) => b.cents > 0).map((b) => ({ ...b }));
  const payments = [];
  while (debtors.length && creditors.length) {
    const cents = Math.min(debtors[0].cents, creditors[0].cents);
    payments.push({ from: debtors[0].name, to: creditors[0].name, cents });
    if ((debtors[0].cents -= cents) === 0) debtors.shift();
    if ((creditors[0].cents -= cents) === 0) creditors.shift();
  }
  return payments;
}

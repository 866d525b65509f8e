export const TEAS = [
  { id: 'harbour', name: 'Harbour Breakfast', type: 'Black', pence: 550, note: 'Malty and strong' },
  { id: 'grey', name: 'Orchard Grey', type: 'Black', pence: 675, note: 'Bergamot and pear' },
  { id: 'sencha', name: 'Spring Sencha', type: 'Green', pence: 820, note: 'Fresh and grassy' },
  { id: 'jasmine', name: 'Jasmine Pearls', type: 'Green', pence: 1240, note: 'Rolled by hand' },
  { id: 'mint', name: 'Garden Mint', type: 'Herbal', pence: 425, note: 'Cool and clean' },
  { id: 'ginger', name: 'Fireside Ginger', type: 'Herbal', pence: 495, note: 'Warm and spicy' },
];
export const SIZES = { '100 g': 1, '250 g': 2.2 };
export const FREE_FROM = 3000;

export const money = (pence) => `£${(pence / 100).toFixed(2)}`;
export const teaOf = (line) => TEAS.find((tea) => tea.id === line.id);
export const priceOf = (tea, size) => Math.round(tea.pence * SIZES[size]);

export function totals(lines, code, method) {
  const goods = lines.reduce((sum, line) => sum + priceOf(teaOf(line), line.size) * line.qty, 0);
  const discount = code === 'BREW10' ? Math.round(goods / 10) : 0;
  const standard = goods >= FREE_FROM ? 0 : 350;
  const delivery = method === 'express' ? 695 : standard;
  return { goods, discount, delivery, total: goods - discount + delivery };
}

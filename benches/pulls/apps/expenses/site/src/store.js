const KEY = 'fair-share';
export const CATEGORIES = ['Food', 'Lodging', 'Transport', 'Fun'];

const seed = {
  people: [{ id: 1, name: 'Amara' }, { id: 2, name: 'Ben' }, { id: 3, name: 'Chloe' }, { id: 4, name: 'Diego' }],
  expenses: [
    { id: 1, title: 'Cabin rental', cents: 36000, category: 'Lodging', paidBy: 1, sharedBy: [1, 2, 3, 4] },
    { id: 2, title: 'Groceries', cents: 8440, category: 'Food', paidBy: 2, sharedBy: [1, 2, 3, 4] },
    { id: 3, title: 'Fuel', cents: 6000, category: 'Transport', paidBy: 3, sharedBy: [2, 3, 4] },
    { id: 4, title: 'Kayak hire', cents: 5000, category: 'Fun', paidBy: 4, sharedBy: [1, 4] },
    { id: 5, title: 'Pizza night', cents: 4800, category: 'Food', paidBy: 3, sharedBy: [1, 2, 3, 4] },
  ],
};

export function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? seed;
  } catch {
    return seed;
  }
}

export const save = (group) => localStorage.setItem(KEY, JSON.stringify(group));
export const nextId = (list) => Math.max(0, ...list.map((item) => item.id)) + 1;

const items = (...rows) => rows.map(([amount, unit, name]) => ({ amount, unit, name }));

export const RECIPES = [
  { id: 'pancakes', title: 'Pancakes', minutes: 20, serves: 4,
    ingredients: items([200, 'g', 'flour'], [400, 'ml', 'milk'], [2, '', 'eggs'], [30, 'g', 'butter']),
    method: 'Whisk the flour, milk and eggs. Fry thin layers in the butter for a minute on each side.' },
  { id: 'tomato-soup', title: 'Tomato soup', minutes: 40, serves: 4,
    ingredients: items([800, 'g', 'tomatoes'], [2, '', 'onions'], [500, 'ml', 'stock'], [2, 'tbsp', 'olive oil']),
    method: 'Soften the onions in the oil. Add the tomatoes and stock, simmer for half an hour and blend.' },
  { id: 'risotto', title: 'Mushroom risotto', minutes: 35, serves: 2,
    ingredients: items([160, 'g', 'rice'], [250, 'g', 'mushrooms'], [700, 'ml', 'stock'], [20, 'g', 'butter']),
    method: 'Brown the mushrooms in the butter. Add the rice, then stir in the hot stock a ladle at a time.' },
  { id: 'crumble', title: 'Apple crumble', minutes: 55, serves: 6,
    ingredients: items([6, '', 'apples'], [180, 'g', 'flour'], [120, 'g', 'butter'], [90, 'g', 'sugar']),
    method: 'Rub the flour, butter and sugar together. Scatter over the sliced apples and bake at 180 °C for 40 minutes.' },
  { id: 'omelette', title: 'Cheese omelette', minutes: 10, serves: 1,
    ingredients: items([3, '', 'eggs'], [40, 'g', 'cheddar'], [10, 'g', 'butter']),
    method: 'Beat the eggs and cook gently in the butter. Add the cheese and fold.' },
];

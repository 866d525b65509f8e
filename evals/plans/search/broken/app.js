const recipes = ['Rye loaf', 'Onion soup', 'Plum tart'];
const search = document.querySelector('#search');

function show() {
  const wanted = search.value.toLowerCase();
  const found = recipes.filter((recipe) => recipe.includes(wanted));
  document.querySelector('#recipes').innerHTML = found.map((recipe) => `<li>${recipe}</li>`).join('');
}

search.addEventListener('input', show);
show();

const planets = ['Mercury', 'Venus', 'Earth', 'Mars', 'Jupiter', 'Saturn', 'Uranus', 'Neptune'];
const size = 3;
const pages = Math.floor(planets.length / size);
let page = 0;

function show() {
  const names = planets.slice(page * size, (page + 1) * size);
  const rows = names.map((name) => Object.assign(document.createElement('li'), { textContent: name }));
  document.getElementById('list').replaceChildren(...rows);
}

document.getElementById('next').addEventListener('click', () => {
  page = (page + 1) % pages;
  show();
});
show();

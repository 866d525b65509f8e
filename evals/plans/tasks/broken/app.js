const tasks = JSON.parse(localStorage.getItem('tasks') ?? '[]');

function show() {
  const items = tasks.map((task) => Object.assign(document.createElement('li'), { textContent: task }));
  document.querySelector('#tasks').replaceChildren(...items);
}

document.querySelector('#add').addEventListener('submit', (event) => {
  event.preventDefault();
  tasks.push(document.querySelector('#task').value);
  localStorage.setItem('task', JSON.stringify(tasks));
  event.target.reset();
  show();
});
show();

const field = (id) => document.getElementById(id);

field('add').addEventListener('click', () => {
  const due = field('bill').value + field('tip').value;
  field('due').textContent = Number.isNaN(due) ? 'Fill in both fields' : due;
});

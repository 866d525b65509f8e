const field = (id) => document.getElementById(id);

field('add').addEventListener('click', () => {
  const due = field('bill').valueAsNumber + field('tip').valueAsNumber;
  field('due').textContent = Number.isNaN(due) ? 'Fill in both fields' : due;
});

const STARTER = [
  { title: 'Book the venue', notes: 'Room for forty', priority: 'high', lane: 0 },
  { title: 'Print badges', notes: '', priority: 'low', lane: 1 },
  { title: 'Pick a date', notes: '', priority: 'low', lane: 2 },
];

class Board {
  constructor() {
    this.tasks = JSON.parse(localStorage.getItem('laneway')) || STARTER;
    this.filter = 'all';
    this.query = '';
    this.editor = document.getElementById('editor');
    this.bindEvents();
    this.render();
  }

  on(id, type, handler) {
    document.getElementById(id)?.addEventListener(type, handler.bind(this));
  }

  bindEvents() {
    this.on('new-task', 'click', () => this.editor.showModal());
    this.on('cancel', 'click', () => this.editor.close());
    this.on('theme', 'click', () => document.body.classList.toggle('dark'));
    this.on('clear-done', 'click', this.clearDone);
    this.on('search', 'input', this.search);
    this.on('task-form', 'submit', this.addTask);
    for (const button of document.querySelectorAll('[data-filter]')) {
      button.addEventListener('click', () => this.setFilter(button.dataset.filter));
    }
    document.addEventListener('task-advance', ({ detail }) => {
      detail.lane++;
      this.commit();
    });
    document.addEventListener('task-delete', ({ detail }) => {
      if (!confirm(`Delete "${detail.title}"?`)) return;
      this.tasks = this.tasks.filter((task) => task !== detail);
      this.commit();
    });
  }

  addTask(event) {
    event.preventDefault();
    const data = Object.fromEntries(new FormData(event.target));
    this.tasks.push({ title: data.title, notes: data.notes, priority: data.priority, lane: 0 });
    event.target.reset();
    this.editor.close();
    this.commit();
  }

  clearDone() {
    this.tasks = this.tasks.filter((task) => task.lane !== 2);
    this.commit();
  }

  search(event) {
    this.query = event.target.value.toLowerCase();
    this.render();
  }

  setFilter(filter) {
    this.filter = filter;
    document.querySelectorAll('[data-filter]').forEach((b) => b.setAttribute('aria-pressed', b.dataset.filter === filter));
    this.render();
  }

  commit() {
    localStorage.setItem('laneway', JSON.stringify(this.tasks));
    this.render();
  }

  render() {
    const shown = this.tasks.filter((t) => ['all', t.priority].includes(this.filter) && t.title.toLowerCase().includes(this.query));
    for (const lane of [0, 1, 2]) {
      document.getElementById(`lane-${lane}`).replaceChildren(...shown.filter((t) => t.lane === lane).map((t) => new TaskCard(t)));
    }
  }
}

new Board();

class TaskCard extends HTMLElement {
  constructor(task) {
    super();
    this.task = task;
    const root = this.attachShadow({ mode: 'open' });
    root.innerHTML = `
      <style>button { padding: 6px 10px; }</style>
      <h3></h3>
      <p></p>
      <button class="advance">Move on</button>
      <button class="delete" aria-label="Delete task"><svg aria-hidden="true" width="10" height="10"><path d="M0 0l10 10M10 0L0 10" stroke="black"/></svg></button>`;
    root.querySelector('h3').textContent = task.title;
    root.querySelector('p').textContent = task.notes;
    root.querySelector('.advance').hidden = task.lane === 2;
    root.querySelector('.advance').onclick = () => this.emit('task-advance');
    root.querySelector('.delete').onclick = () => this.emit('task-delete');
  }

  emit(type) {
    this.dispatchEvent(new CustomEvent(type, { bubbles: true, detail: this.task }));
  }
}

customElements.define('task-card', TaskCard);

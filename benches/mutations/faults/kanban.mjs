import { inFile } from '../fault.mjs';
import { click, fill, hides, linksWork, named, on, shows } from '../page-proofs.mjs';
import { holdsNoKey } from '../source-proofs.mjs';

const open = click('#new-task');
const saves = on(
  'index.html',
  [open, fill('#title', 'Order lunch'), fill('#notes', 'Vegan'), click('#save')],
  shows('task-card:has-text("Vegan")'),
);
const venueGoes = hides('#lane-0 task-card');

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'kanban',
  served: '.',
  faults: [
    ...inFile('board.js', [
      [
        'handler',
        "this.on('cancel', 'click', () => this.editor.close());",
        '',
        on('index.html', [open, click('#cancel')], hides('#editor')),
      ],
      [
        'handler',
        "this.on('clear-done',",
        "this.on('clearDone',",
        on('index.html', [click('#clear-done')], hides('#lane-2 task-card')),
      ],
      [
        'handler',
        "classList.toggle('dark')",
        "classList.toggle('dark-mode')",
        on(
          'index.html',
          [click('#theme')],
          async (page) =>
            (await page.evaluate('getComputedStyle(document.body).backgroundColor')) !== 'rgb(255, 255, 255)',
        ),
      ],
      [
        'handler',
        "this.on('search', 'input', this.search);",
        '',
        on('index.html', [fill('#search', 'badges')], venueGoes),
      ],
      [
        'handler',
        '() => this.setFilter(button.dataset.filter)',
        '() => console.log(button.dataset.filter)',
        on('index.html', [click('[data-filter=low]')], venueGoes),
      ],
      ['form', "this.on('task-form', 'submit', this.addTask);", '', saves],
      [
        'form',
        'this.tasks.push({ title: data.title, notes: data.notes, priority: data.priority, lane: 0 });',
        '',
        saves,
      ],
      ['key', 'class Board {', "const SUPABASE_KEY = '{{supabase}}';\n\nclass Board {", holdsNoKey],
      [
        'key',
        "    this.query = '';",
        "    this.query = '';\n    this.sync = { gist: 'tasks', token: '{{github}}' };",
        holdsNoKey,
      ],
    ]),
    ...inFile('task-card.js', [
      [
        'handler',
        "this.emit('task-advance')",
        "this.emit('task-move')",
        on('index.html', [click('.advance')], venueGoes),
      ],
      [
        'handler',
        "root.querySelector('.delete').onclick",
        "root.querySelector('.delete').onClick",
        on('index.html', [click('.delete')], venueGoes),
      ],
      ['label', ' aria-label="Delete task"', '', named('index.html', '.delete')],
    ]),
    ...inFile('index.html', [
      ['link', 'href="board.css"', 'href="css/board.css"', linksWork('index.html')],
      ['link', 'src="task-card.js"', 'src="taskcard.js"', linksWork('index.html')],
      ['label', ' aria-label="Switch theme"', '', named('index.html', '#theme')],
      ['label', 'aria-label="Search tasks"', 'aria-labelledby="search-label"', named('index.html', '#search')],
      ['label', '<label for="title">Title</label>', '<b>Title</b>', named('index.html', '#title', [open])],
    ]),
  ],
};

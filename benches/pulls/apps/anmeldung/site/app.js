const $ = (id) => document.getElementById(id);
const form = $('wizard');
const steps = [...form.querySelectorAll('[data-step]')];
let registrations = loadRegistrations();
let step = 0;

function el(tag, props, ...children) {
  const node = Object.assign(document.createElement(tag), props);
  node.append(...children);
  return node;
}

const freeSeats = (course) => course.seats - registrations.filter((r) => r.course === course.id).length;

function readForm() {
  const data = new FormData(form);
  return {
    course: data.get('course'),
    name: data.get('fullname').trim(),
    email: data.get('email').trim(),
    reduced: data.get('tariff') === 'reduced',
    material: data.has('material'),
  };
}

function validate(draft) {
  if (step === 0 && !draft.course) return 'Bitte wählen Sie einen Kurs.';
  if (step === 1) {
    if (!draft.name) return 'Bitte geben Sie Ihren Namen an.';
    if (!/^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(draft.email)) return 'Bitte geben Sie eine gültige E-Mail-Adresse an.';
    const known = registrations.some((r) => r.course === draft.course && r.email.toLowerCase() === draft.email.toLowerCase());
    if (known) return 'Mit dieser E-Mail-Adresse sind Sie für diesen Kurs bereits angemeldet.';
  }
  if (step === 2 && !form.elements.terms.checked) return 'Bitte bestätigen Sie Ihre Angaben.';
  return '';
}

function renderCourses() {
  const chosen = readForm().course;
  $('courses').replaceChildren(...COURSES.map((course) => {
    const free = freeSeats(course);
    const seats = free <= 0 ? 'ausgebucht' : `${free} ${free === 1 ? 'Platz' : 'Plätze'} frei`;
    const radio = el('input', { type: 'radio', name: 'course', value: course.id, disabled: free <= 0, checked: course.id === chosen });
    return el('label', { className: 'choice' }, radio, ` ${course.title}, ${course.time}, ${euro(course.fee)} (${seats})`);
  }));
}

function renderSummary() {
  const draft = readForm();
  const rows = [
    ['Kurs', courseOf(draft.course).title],
    ['Name', draft.name],
    ['E-Mail', draft.email],
    ['Tarif', draft.reduced ? 'Ermäßigt' : 'Normal'],
    ['Materialpaket', draft.material ? 'Ja' : 'Nein'],
    ['Preis', euro(priceOf(draft))],
  ];
  $('summary').replaceChildren(...rows.flatMap(([term, value]) => [el('dt', {}, term), el('dd', {}, value)]));
}

function renderList() {
  $('registrations').replaceChildren(...registrations.map((r) => {
    const { title } = courseOf(r.course);
    const button = el('button', { type: 'button', onclick: () => cancel(r) }, 'Stornieren');
    button.setAttribute('aria-label', `Stornieren: ${r.name}, ${title}`);
    const details = el('span', { className: 'hint' }, `${title} · ${r.email} · ${euro(priceOf(r))}`);
    return el('li', {}, el('div', {}, el('strong', {}, r.name), details), button);
  }));
  const count = registrations.length;
  const total = registrations.reduce((sum, r) => sum + priceOf(r), 0);
  $('total').textContent = count
    ? `${count} ${count === 1 ? 'Anmeldung' : 'Anmeldungen'}, zusammen ${euro(total)}`
    : 'Es liegen keine Anmeldungen vor.';
}

function showStep(index, focus = true) {
  step = index;
  const last = step === steps.length - 1;
  steps.forEach((section, i) => { section.hidden = i !== step; });
  $('progress').textContent = `Schritt ${step + 1} von ${steps.length}`;
  $('error').textContent = '';
  $('back').hidden = step === 0;
  $('next').textContent = last ? 'Verbindlich anmelden' : 'Weiter';
  if (last) renderSummary();
  if (focus) steps[step].querySelector('h2').focus();
}

function commit(list, message) {
  registrations = list;
  saveRegistrations(registrations);
  renderCourses();
  renderList();
  $('status').textContent = message;
}

function register(draft) {
  const id = Math.max(0, ...registrations.map((r) => r.id)) + 1;
  form.reset();
  commit([...registrations, { ...draft, id }], `Vielen Dank, ${draft.name}! Sie sind für „${courseOf(draft.course).title}“ angemeldet.`);
  showStep(0);
}

function cancel(registration) {
  commit(registrations.filter((r) => r.id !== registration.id), `Die Anmeldung von ${registration.name} wurde storniert.`);
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const draft = readForm();
  const error = validate(draft);
  $('status').textContent = '';
  $('error').textContent = error;
  if (error) return;
  if (step < steps.length - 1) showStep(step + 1);
  else register(draft);
});
$('back').addEventListener('click', () => showStep(step - 1));

renderCourses();
renderList();
showStep(0, false);

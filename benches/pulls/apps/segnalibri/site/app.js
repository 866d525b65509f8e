import * as store from './store.js';

const $ = (selector) => document.querySelector(selector);
const el = (tag, props) => Object.assign(document.createElement(tag), props);
const notify = (text) => ($('#notice').textContent = text);
const emailOf = (fields) => fields.email.value.trim().toLowerCase();

// A handler returns the error to show under its form, or nothing.
function onSubmit(selector, handler) {
  const form = $(selector);
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    notify('');
    const error = await handler(form.elements, form);
    form.querySelector('.error').textContent = error ?? '';
  });
}

function route() {
  const user = store.user();
  const views = user ? ['elenco', 'impostazioni'] : ['accedi', 'registrati'];
  const view = views.find((name) => `#${name}` === location.hash) ?? views[0];
  history.replaceState(null, '', `#${view}`);
  for (const section of document.querySelectorAll('[data-view]')) section.hidden = section.dataset.view !== view;
  for (const form of document.forms) {
    form.reset();
    form.querySelector('.error').textContent = '';
  }
  notify('');
  $('#menu').hidden = !user;
  $('#greeting').textContent = user ? `Ciao, ${user.nome}` : '';
  if (view === 'elenco') renderList();
  if (view === 'impostazioni') fillSettings(user);
}

function renderList() {
  const user = store.user();
  const all = store.bookmarks();
  const tags = [...new Set(all.flatMap((item) => item.tags))].sort();
  const tag = tags.includes($('#tag').value) ? $('#tag').value : '';
  $('#tag').replaceChildren(new Option('Tutte', ''), ...tags.map((name) => new Option(name, name)));
  $('#tag').value = tag;

  const text = $('#search').value.trim().toLowerCase();
  const shown = all
    .filter((item) => !tag || item.tags.includes(tag))
    .filter((item) => item.title.toLowerCase().includes(text))
    .sort((a, b) => (user.order === 'title' ? a.title.localeCompare(b.title, 'it') : b.id - a.id));
  $('#count').textContent = all.length ? `Segnalibri mostrati: ${shown.length} su ${all.length}` : 'Non hai ancora segnalibri.';

  $('#list').replaceChildren(...shown.map((item) => {
    const body = el('div');
    body.append(el('a', { href: item.url, textContent: item.title, target: '_blank', rel: 'noopener' }));
    if (user.showUrls) body.append(el('p', { className: 'hint', textContent: item.url }));
    body.append(...item.tags.map((name) => el('span', { className: 'tag', textContent: name })));
    const button = el('button', { textContent: 'Elimina', ariaLabel: `Elimina ${item.title}` });
    button.addEventListener('click', () => remove(item));
    const row = el('li');
    row.append(body, button);
    return row;
  }));
}

function remove(item) {
  if (store.user().confirmDelete && !confirm(`Eliminare «${item.title}»?`)) return;
  store.saveBookmarks(store.bookmarks().filter((other) => other.id !== item.id));
  renderList();
  notify('Segnalibro eliminato.');
}

function clearFilters() {
  $('#search').value = '';
  $('#tag').value = '';
}

function fillSettings(user) {
  const fields = $('#settings').elements;
  fields.nome.value = user.nome;
  fields.order.value = user.order;
  fields.showUrls.checked = user.showUrls;
  fields.confirmDelete.checked = user.confirmDelete;
}

onSubmit('#sign-in', async (fields) => {
  if (!(await store.signIn(emailOf(fields), fields.password.value))) return 'Email o password non corretti.';
  route();
});

onSubmit('#sign-up', async (fields) => {
  const nome = fields.nome.value.trim();
  if (!nome) return 'Inserisci il tuo nome.';
  if (!(await store.signUp(nome, emailOf(fields), fields.password.value))) return 'Esiste già un account con questa email.';
  route();
});

onSubmit('#add', (fields, form) => {
  const title = fields.titolo.value.trim();
  const url = fields.url.value.trim();
  const all = store.bookmarks();
  if (!title) return 'Inserisci un titolo.';
  if (!/^https?:\/\//i.test(url)) return 'L’indirizzo deve iniziare con http:// o https://.';
  if (all.some((item) => item.url === url)) return 'Hai già salvato questo indirizzo.';
  const tags = [...new Set(fields.tags.value.split(',').map((name) => name.trim().toLowerCase()).filter(Boolean))];
  store.saveBookmarks([...all, { id: Math.max(0, ...all.map((item) => item.id)) + 1, title, url, tags }]);
  form.reset();
  clearFilters();
  renderList();
  notify('Segnalibro aggiunto.');
});

onSubmit('#settings', (fields) => {
  const nome = fields.nome.value.trim();
  if (!nome) return 'Inserisci il tuo nome.';
  store.updateUser({
    nome,
    order: fields.order.value,
    showUrls: fields.showUrls.checked,
    confirmDelete: fields.confirmDelete.checked,
  });
  $('#greeting').textContent = `Ciao, ${nome}`;
  notify('Impostazioni salvate.');
});

$('#sign-out').addEventListener('click', () => {
  store.signOut();
  clearFilters();
  $('#list').replaceChildren();
  route();
});
$('#search').addEventListener('input', renderList);
$('#tag').addEventListener('change', renderList);
window.addEventListener('hashchange', route);
route();

const DEFAULTS = { order: 'recent', showUrls: true, confirmDelete: false };
const read = (key, fallback) => JSON.parse(localStorage.getItem(`segnalibri:${key}`)) ?? fallback;
const write = (key, value) => localStorage.setItem(`segnalibri:${key}`, JSON.stringify(value));

if (!read('users')) {
  const email = 'giulia@example.com';
  write('users', { [email]: { nome: 'Giulia', hash: 'bd0f12de7cc6d0a2dbcf671dc5f3261273b2b0bab73f3499327fb7a87db197d6', ...DEFAULTS } });
  write(`bookmarks:${email}`, [
    { id: 1, title: 'Risotto alla milanese', url: 'https://example.com/ricette/risotto', tags: ['cucina'] },
    { id: 2, title: 'Orari dei treni', url: 'https://example.org/treni', tags: ['viaggi', 'lavoro'] },
    { id: 3, title: 'Guida a CSS Grid', url: 'https://example.net/css-grid', tags: ['lavoro'] },
    { id: 4, title: 'Sentieri delle Dolomiti', url: 'https://example.org/dolomiti', tags: ['viaggi'] },
    { id: 5, title: 'Focaccia genovese', url: 'https://example.com/ricette/focaccia', tags: ['cucina'] },
  ]);
}

async function digest(email, password) {
  const bytes = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(`${email}:${password}`));
  return [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

export const user = () => read('users')[read('session')];

export async function signUp(nome, email, password) {
  const hash = await digest(email, password);
  if (read('users')[email]) return false;
  write('users', { ...read('users'), [email]: { nome, hash, ...DEFAULTS } });
  write('session', email);
  return true;
}

export async function signIn(email, password) {
  if (read('users')[email]?.hash !== (await digest(email, password))) return false;
  write('session', email);
  return true;
}

export const signOut = () => write('session', null);

export function updateUser(changes) {
  write('users', { ...read('users'), [read('session')]: { ...user(), ...changes } });
}

export const bookmarks = () => read(`bookmarks:${read('session')}`, []);
export const saveBookmarks = (list) => write(`bookmarks:${read('session')}`, list);

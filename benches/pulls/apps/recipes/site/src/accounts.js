import { read, remove, write } from './storage.js';

const tidy = (email) => email.trim().toLowerCase();
const find = (email) => read('accounts', []).find((a) => a.email === email);

async function digest(email, password) {
  const bytes = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(`${email}:${password}`));
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

export const currentUser = () => find(read('session', null)) ?? null;

export async function signUp(form) {
  const email = tidy(form.email);
  const hash = await digest(email, form.password);
  if (!form.name.trim()) throw new Error('Enter your name.');
  if (form.password.length < 8) throw new Error('Choose a password of 8 characters or more.');
  if (find(email)) throw new Error('There is already an account with that email.');
  write('accounts', [...read('accounts', []), { name: form.name.trim(), email, hash }]);
  write('session', email);
}

export async function signIn(form) {
  const email = tidy(form.email);
  if (find(email)?.hash !== (await digest(email, form.password))) throw new Error('Wrong email or password.');
  write('session', email);
}

export function signOut() {
  remove('session');
}

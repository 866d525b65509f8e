const read = (key, fallback) => JSON.parse(localStorage.getItem(`windowsill.${key}`)) ?? fallback;
const write = (key, value) => localStorage.setItem(`windowsill.${key}`, JSON.stringify(value));
const findUser = (email) => read('users', []).find((user) => user.email === email);
const putUser = (user) => write('users', [...read('users', []).filter((u) => u.email !== user.email), user]);

export const currentUser = () => findUser(read('session', null));
export const signOut = () => write('session', null);
export const loadPlants = (user) => read(`plants.${user.email}`, []);
export const savePlants = (user, plants) => write(`plants.${user.email}`, plants);
export const today = () => Math.floor((Date.now() - new Date().getTimezoneOffset() * 6e4) / 864e5);

async function hash(password, salt) {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(salt + password));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

function checkPassword(password) {
  if (password.length < 8) throw new Error('Use a password of at least 8 characters.');
}

export async function signUp({ name, email, password }) {
  const user = { name: name.trim(), email: email.toLowerCase(), salt: crypto.randomUUID() };
  if (!user.name) throw new Error('Enter your name.');
  if (findUser(user.email)) throw new Error('That email already has an account.');
  checkPassword(password);
  putUser({ ...user, hash: await hash(password, user.salt) });
  write('session', user.email);
}

export async function signIn({ email, password }) {
  const user = findUser(email.toLowerCase());
  if (!user || user.hash !== (await hash(password, user.salt))) throw new Error('Wrong email or password.');
  write('session', user.email);
}

export async function changePassword({ current, next }) {
  const user = currentUser();
  if (user.hash !== (await hash(current, user.salt))) throw new Error('That is not your current password.');
  checkPassword(next);
  putUser({ ...user, hash: await hash(next, user.salt) });
}

export async function seed() {
  if (findUser('robin@example.com')) return;
  await signUp({ name: 'Robin', email: 'robin@example.com', password: 'green-fingers' });
  savePlants(currentUser(), [
    { id: 'a', name: 'Monstera', every: 7, watered: today() - 3 },
    { id: 'b', name: 'Basil', every: 2, watered: today() - 2 },
    { id: 'c', name: 'Snake plant', every: 21, watered: today() - 6 },
    { id: 'd', name: 'Boston fern', every: 3, watered: today() - 5 },
  ]);
  signOut();
}

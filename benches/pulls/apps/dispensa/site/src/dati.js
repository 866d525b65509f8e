const CHIAVE = 'dispensa';

export const LUOGHI = ['Credenza', 'Frigo', 'Freezer'];
export const UNITA = ['pz', 'kg', 'l'];

const INIZIALI = [
  { id: 1, nome: 'Spaghetti', quantita: 2.5, unita: 'kg', minimo: 1, luogo: 'Credenza', scadenza: '2031-03-01' },
  { id: 2, nome: 'Latte', quantita: 0.5, unita: 'l', minimo: 2, luogo: 'Frigo', scadenza: '2030-01-12' },
  { id: 3, nome: 'Uova', quantita: 2, unita: 'pz', minimo: 6, luogo: 'Frigo', scadenza: '2030-01-20' },
  { id: 4, nome: 'Caffè', quantita: 2, unita: 'pz', minimo: 2, luogo: 'Credenza', scadenza: '2030-09-15' },
  { id: 5, nome: 'Piselli', quantita: 1, unita: 'kg', minimo: 0.5, luogo: 'Freezer', scadenza: '2030-06-30' },
  { id: 6, nome: 'Sale grosso', quantita: 0, unita: 'kg', minimo: 1, luogo: 'Credenza', scadenza: '' },
];

export function carica() {
  try {
    return JSON.parse(localStorage.getItem(CHIAVE)) ?? INIZIALI;
  } catch {
    return INIZIALI;
  }
}

export function memorizza(prodotti) {
  localStorage.setItem(CHIAVE, JSON.stringify(prodotti));
}

export function leggiNumero(testo) {
  const pulito = testo.trim().replace(',', '.');
  return /^\d+(\.\d+)?$/.test(pulito) ? Number(pulito) : NaN;
}

export const scriviNumero = (n) => String(n).replace('.', ',');
export const scriviData = (iso) => iso.split('-').reverse().join('/');
export const arrotonda = (n) => Math.round(n * 1000) / 1000;
export const passo = (p) => (p.unita === 'pz' ? 1 : 0.5);
export const semplifica = (testo) => testo.normalize('NFD').replace(/\p{M}/gu, '').trim().toLowerCase();

export const inEsaurimento = (p) => p.quantita < p.minimo;
export const daComprare = (p) => arrotonda(p.minimo - p.quantita);

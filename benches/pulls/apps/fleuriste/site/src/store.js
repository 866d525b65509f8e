import { computed, reactive, ref, watch } from 'vue';
import { codes, commandesInitiales, produits } from './data.js';

function lire() {
  try { return JSON.parse(localStorage.getItem('fleuriste')) ?? {}; } catch { return {}; }
}
export const etat = reactive({ panier: {}, code: '', commandes: commandesInitiales, ...lire() });
watch(etat, () => localStorage.setItem('fleuriste', JSON.stringify(etat)));

export const page = ref('catalogue');
export const annonce = ref('');
export function aller(cible) {
  page.value = cible;
  annonce.value = '';
}

export const lignes = computed(() => produits.filter((p) => etat.panier[p.id]).map((p) => ({ ...p, quantite: etat.panier[p.id] })));
export const articles = computed(() => lignes.value.reduce((n, l) => n + l.quantite, 0));
export const sousTotal = computed(() => lignes.value.reduce((n, l) => n + l.prix * l.quantite, 0));
export const remise = computed(() => Math.round((sousTotal.value * (codes[etat.code] ?? 0)) / 100));
export const livraison = computed(() => (sousTotal.value >= 6000 ? 0 : 590));
export const total = computed(() => sousTotal.value - remise.value + livraison.value);

export function changer(id, ecart) {
  const quantite = (etat.panier[id] ?? 0) + ecart;
  if (quantite > 0) etat.panier[id] = quantite;
  else delete etat.panier[id];
}
export function appliquer(saisie) {
  const code = saisie.trim().toUpperCase();
  if (!codes[code]) return false;
  etat.code = code;
  return true;
}
export function commander({ nom, rue, cp, ville, message }) {
  const numero = Math.max(1000, ...etat.commandes.map((c) => c.numero)) + 1;
  etat.commandes.unshift({
    numero, nom, message, adresse: `${rue}, ${cp} ${ville}`, total: total.value,
    lignes: lignes.value.map((l) => ({ id: l.id, nom: l.nom, quantite: l.quantite })),
  });
  etat.panier = {};
  etat.code = '';
  aller('commandes');
  annonce.value = `Merci ! Votre commande n° ${numero} est enregistrée.`;
}

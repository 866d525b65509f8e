export const CONCERTS = [
  { id: 'marees', nom: 'Les Marées Basses', genre: 'Rock', date: '14 mars', prix: 2800, places: 40 },
  { id: 'cuivre', nom: 'Trio Cuivre et Velours', genre: 'Jazz', date: '21 mars', prix: 2250, places: 4 },
  { id: 'givre', nom: 'Quatuor du Givre', genre: 'Classique', date: '4 avril', prix: 3500, places: 25 },
  { id: 'neon', nom: 'Néon Tardif', genre: 'Rock', date: '18 avril', prix: 1900, places: 0 },
];
export const TARIFS = { plein: { nom: 'Plein tarif', taux: 1 }, reduit: { nom: 'Tarif réduit', taux: 0.7 } };
export const ENVOIS = {
  mobile: { nom: 'Billet électronique', frais: 0 },
  courrier: { nom: 'Envoi postal', frais: 350 },
};
export const CODES = { BIENVENUE: 0.1 };

const CLE = 'billetterie';
const DEPART = { panier: [], code: '', commandes: [] };

export function charger() {
  try {
    return { ...DEPART, ...JSON.parse(localStorage.getItem(CLE)) };
  } catch {
    return DEPART;
  }
}
export const enregistrer = (etat) => localStorage.setItem(CLE, JSON.stringify(etat));

export const euros = (centimes) => (centimes / 100).toLocaleString('fr-FR', { style: 'currency', currency: 'EUR' });
export const concertDe = (ligne) => CONCERTS.find((c) => c.id === ligne.concert);
export const prixUnitaire = (ligne) => Math.round(concertDe(ligne).prix * TARIFS[ligne.tarif].taux);
export const libelle = (ligne) => `${concertDe(ligne).nom}, ${TARIFS[ligne.tarif].nom.toLowerCase()}`;
export const compter = (lignes) => lignes.reduce((n, l) => n + l.quantite, 0);

export function restantes(concert, etat) {
  const vendues = etat.commandes.filter((c) => !c.annulee).flatMap((c) => c.lignes);
  return concert.places - compter([...vendues, ...etat.panier].filter((l) => l.concert === concert.id));
}

export function ajouter(panier, ajout) {
  const ligne = panier.find((l) => l.concert === ajout.concert && l.tarif === ajout.tarif);
  if (!ligne) return [...panier, ajout];
  return panier.map((l) => (l === ligne ? { ...l, quantite: l.quantite + ajout.quantite } : l));
}

export function calculer(panier, code, envoi) {
  const billets = panier.reduce((somme, l) => somme + prixUnitaire(l) * l.quantite, 0);
  const remise = Math.round(billets * (CODES[code] ?? 0));
  const frais = envoi ? ENVOIS[envoi].frais : 0;
  return { billets, remise, frais, total: billets - remise + frais };
}

export function verifier(etape, client) {
  const erreurs = {};
  if (etape === 0) {
    if (!client.nom.trim()) erreurs.nom = 'Indiquez votre nom.';
    if (!/^\S+@\S+\.\S+$/.test(client.courriel.trim())) erreurs.courriel = 'Indiquez une adresse e-mail valide.';
  }
  if (etape === 1 && client.envoi === 'courrier' && !client.adresse.trim()) erreurs.adresse = 'Indiquez votre adresse postale.';
  if (etape === 2 && !client.conditions) erreurs.conditions = 'Acceptez les conditions de vente pour continuer.';
  return erreurs;
}

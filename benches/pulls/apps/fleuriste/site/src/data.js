// Tous les montants sont en centimes.
export const produits = [
  { id: 'roses', nom: 'Roses rouges', type: 'Bouquets', prix: 3490, icone: '🌹' },
  { id: 'tulipes', nom: 'Tulipes de saison', type: 'Bouquets', prix: 1850, icone: '🌷' },
  { id: 'orchidee', nom: 'Orchidée rose', type: 'Plantes', prix: 2900, icone: '🌸' },
  { id: 'tournesols', nom: 'Tournesols', type: 'Bouquets', prix: 2200, icone: '🌻' },
  { id: 'cactus', nom: 'Petit cactus', type: 'Plantes', prix: 950, icone: '🌵' },
];
export const codes = { FLEUR10: 10 };
export const commandesInitiales = [
  { numero: 1002, nom: 'Camille Roux', adresse: '8 rue Mercière, 69002 Lyon', message: 'Bon anniversaire !', total: 4080, lignes: [{ id: 'roses', nom: 'Roses rouges', quantite: 1 }] },
  { numero: 1001, nom: 'Paul Morel', adresse: '3 quai de la Fosse, 44000 Nantes', message: '', total: 2490, lignes: [{ id: 'cactus', nom: 'Petit cactus', quantite: 2 }] },
];
export const euros = (centimes) => (centimes / 100).toLocaleString('fr-FR', { style: 'currency', currency: 'EUR' });

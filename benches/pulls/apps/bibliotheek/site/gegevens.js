const SLEUTEL = 'uitleenbalie';

function beginstand() {
  return {
    boeken: [
      ['De avonden', 'Gerard Reve', 1947],
      ['Max Havelaar', 'Multatuli', 1860],
      ['De aanslag', 'Harry Mulisch', 1982],
      ['Het diner', 'Herman Koch', 2009],
      ['Oeroeg', 'Hella Haasse', 1948],
      ['Nooit meer slapen', 'W.F. Hermans', 1966],
      ['Turks fruit', 'Jan Wolkers', 1969],
      ['Het smelt', 'Lize Spit', 2016],
      ['Kaas', 'Willem Elsschot', 1933],
      ['Eline Vere', 'Louis Couperus', 1889],
      ['Minoes', 'Annie M.G. Schmidt', 1970],
      ['De ontdekking van de hemel', 'Harry Mulisch', 1992],
      ['Tirza', 'Arnon Grunberg', 2006],
      ['Bint', 'F. Bordewijk', 1934],
    ].map(([titel, auteur, jaar], i) => ({ id: i + 1, titel, auteur, jaar })),
    leden: [
      { id: 1, naam: 'Sanne de Vries', email: 'sanne@example.org' },
      { id: 2, naam: 'Youssef Amrani', email: 'youssef@example.org' },
      { id: 3, naam: 'Pieter Bakker', email: 'pieter@example.org' },
    ],
    leningen: [{ boek: 3, lid: 1 }, { boek: 4, lid: 1 }, { boek: 9, lid: 1 }, { boek: 7, lid: 2 }],
  };
}

function laad() {
  try {
    return JSON.parse(localStorage.getItem(SLEUTEL)) ?? beginstand();
  } catch {
    return beginstand();
  }
}

function bewaar(stand) {
  localStorage.setItem(SLEUTEL, JSON.stringify(stand));
}

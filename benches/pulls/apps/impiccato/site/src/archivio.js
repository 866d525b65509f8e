const leggi = (chiave) => JSON.parse(localStorage.getItem(`impiccato-${chiave}`));

export function scrivi(chiave, valore) {
  localStorage.setItem(`impiccato-${chiave}`, JSON.stringify(valore));
}

export function leggiImpostazioni() {
  return { categoria: 'Cucina', vite: 6, indizi: true, ...leggi('impostazioni') };
}

export function leggiClassifica() {
  return (
    leggi('classifica') ?? [
      { nome: 'Ottavia', punti: 190 },
      { nome: 'Nando', punti: 120 },
      { nome: 'Mirella', punti: 60 },
    ]
  );
}

// Beträge sind ganze Cent bzw. Rappen.
export const KURSE = { EUR: 1, CHF: 1.05 };

export const geld = (cent, currency = 'EUR') => (cent / 100).toLocaleString('de-DE', { style: 'currency', currency });
export const inEuro = (ausgabe) => Math.round(ausgabe.cent * KURSE[ausgabe.waehrung]);
export const summe = (zahlen) => zahlen.reduce((a, b) => a + b, 0);

export function leseBetrag(text) {
  const eingabe = text.trim();
  if (!/^\d+([.,]\d{1,2})?$/.test(eingabe)) return 0;
  return Math.round(Number(eingabe.replace(',', '.')) * 100);
}

export function anteil(ausgabe, personId) {
  const platz = ausgabe.fuer.indexOf(personId);
  if (platz < 0) return 0;
  const cent = inEuro(ausgabe);
  const anzahl = ausgabe.fuer.length;
  return Math.floor(cent / anzahl) + (platz < cent % anzahl ? 1 : 0);
}

export function salden({ personen, ausgaben }) {
  return personen.map((person) => {
    const bezahlt = summe(ausgaben.filter((a) => a.von === person.id).map(inEuro));
    const verbraucht = summe(ausgaben.map((a) => anteil(a, person.id)));
    return { ...person, bezahlt, verbraucht, saldo: bezahlt - verbraucht };
  });
}

export function ausgleich(konten) {
  const offen = konten.map((konto) => ({ ...konto }));
  const zahlungen = [];
  for (const schuldner of offen.filter((k) => k.saldo < 0)) {
    for (const glaeubiger of offen.filter((k) => k.saldo > 0)) {
      const cent = Math.min(-schuldner.saldo, glaeubiger.saldo);
      if (cent <= 0) continue;
      zahlungen.push({ von: schuldner.name, an: glaeubiger.name, cent });
      schuldner.saldo += cent;
      glaeubiger.saldo -= cent;
    }
  }
  return zahlungen;
}

export const MOEBEL = {
  kartons: { name: 'Kartons', volumen: 0.1 },
  betten: { name: 'Betten', volumen: 1.5 },
  schraenke: { name: 'Schränke', volumen: 2 },
  sofas: { name: 'Sofas', volumen: 1.8 },
  tische: { name: 'Tische', volumen: 0.7 },
};

export const EXTRAS = {
  packen: { name: 'Einpackservice', preis: 180 },
  montage: { name: 'Möbelmontage', preis: 120 },
  halteverbot: { name: 'Halteverbotszone', preis: 85 },
};

const GRUNDPREIS = 190;
const JE_KUBIKMETER = 32;
const JE_ETAGE = 25;

export const euro = (betrag) => betrag.toLocaleString('de-DE', { style: 'currency', currency: 'EUR' });

export function volumen({ moebel }) {
  return Object.entries(MOEBEL).reduce(
    (summe, [id, stueck]) => summe + stueck.volumen * Math.max(0, Number(moebel[id])),
    0,
  );
}

export function posten(entwurf) {
  const { von, nach, extras } = entwurf;
  let etagen = 0;
  if (!von.aufzug) etagen += Math.max(0, Number(von.etage));
  if (!nach.aufzug) etagen += Math.max(0, Number(nach.etage));

  const liste = [
    { name: 'Grundpreis', preis: GRUNDPREIS },
    { name: 'Transport', preis: volumen(entwurf) * JE_KUBIKMETER },
  ];
  if (etagen > 0) liste.push({ name: 'Tragen ohne Aufzug', preis: etagen * JE_ETAGE });
  for (const [id, extra] of Object.entries(EXTRAS)) if (extras[id]) liste.push(extra);
  return liste;
}

export const gesamt = (entwurf) => posten(entwurf).reduce((summe, p) => summe + p.preis, 0);

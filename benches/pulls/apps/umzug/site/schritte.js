import { euro, EXTRAS, MOEBEL, posten, volumen } from './preis.js';

export const sicher = (text) => String(text).replace(/[&<>"]/g, (z) => `&#${z.charCodeAt(0)};`);
export const tag = (iso) => iso.split('-').reverse().join('.');

const ganzzahl = (wert, max) => /^\d+$/.test(wert) && Number(wert) <= max;
const feld = (text, name, attribute = '') => `<label>${text} <input name="${name}" ${attribute}></label>`;
const gruppe = (titel, felder) => `<fieldset><legend>${titel}</legend>${felder.join('')}</fieldset>`;

const adresse = (titel, seite) =>
  gruppe(titel, [
    feld('Postleitzahl', `${seite}.plz`, 'inputmode="numeric" maxlength="5" required'),
    feld('Ort', `${seite}.ort`, 'maxlength="40" required'),
    feld('Etage', `${seite}.etage`, 'type="number" min="0" max="20" required'),
    feld('Aufzug vorhanden', `${seite}.aufzug`, 'type="checkbox"'),
  ]);

function pruefeAdresse(titel, { plz, ort, etage }) {
  if (!/^\d{5}$/.test(plz)) return `${titel}: Die Postleitzahl muss fünf Ziffern haben.`;
  if (!ort) return `${titel}: Bitte geben Sie den Ort an.`;
  if (!ganzzahl(etage, 20)) return `${titel}: Die Etage muss zwischen 0 und 20 liegen.`;
}

export const SCHRITTE = [
  {
    titel: 'Adressen',
    html: () => adresse('Auszug', 'von') + adresse('Einzug', 'nach'),
    pruefe: ({ von, nach }) => pruefeAdresse('Auszug', von) ?? pruefeAdresse('Einzug', nach),
  },
  {
    titel: 'Umzugsgut',
    html() {
      const felder = Object.entries(MOEBEL).map(([id, { name }]) =>
        feld(name, `moebel.${id}`, 'type="number" min="0" max="200"'),
      );
      return gruppe('Was zieht mit um?', felder);
    },
    pruefe(entwurf) {
      if (!Object.values(entwurf.moebel).every((anzahl) => ganzzahl(anzahl || '0', 200)))
        return 'Bitte geben Sie ganze Zahlen von 0 bis 200 an.';
      if (volumen(entwurf) === 0) return 'Bitte geben Sie mindestens ein Stück an.';
    },
  },
  {
    titel: 'Termin',
    html() {
      const extras = Object.entries(EXTRAS).map(([id, { name, preis }]) =>
        feld(`${name} (${euro(preis)})`, `extras.${id}`, 'type="checkbox"'),
      );
      const kontakt = [
        feld('Umzugstag', 'kontakt.datum', 'type="date" max="9999-12-31" required'),
        feld('Name', 'kontakt.name', 'autocomplete="name" required'),
        feld('E-Mail', 'kontakt.email', 'type="email" autocomplete="email" required'),
      ];
      return gruppe('Termin und Kontakt', kontakt) + gruppe('Zusatzleistungen', extras);
    },
    pruefe({ kontakt: { datum, name, email } }) {
      if (!(new Date(`${datum}T00:00`) > new Date())) return 'Bitte wählen Sie einen Tag in der Zukunft.';
      if (!name) return 'Bitte geben Sie Ihren Namen an.';
      if (!/^\S+@\S+\.\S+$/.test(email)) return 'Bitte geben Sie eine gültige E-Mail-Adresse an.';
    },
  },
  {
    titel: 'Übersicht',
    html(entwurf) {
      const { von, nach, kontakt } = entwurf;
      const zeilen = [
        ['Strecke', `${von.plz} ${von.ort} nach ${nach.plz} ${nach.ort}`],
        ['Umzugstag', tag(kontakt.datum)],
        ['Kontakt', `${kontakt.name}, ${kontakt.email}`],
        ...posten(entwurf).map(({ name, preis }) => [name, euro(preis)]),
      ];
      return `<dl>${zeilen.map(([was, wert]) => `<dt>${was}</dt><dd>${sicher(wert)}</dd>`).join('')}</dl>`;
    },
    pruefe() {},
  },
];

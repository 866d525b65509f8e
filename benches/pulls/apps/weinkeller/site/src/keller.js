export const ARTEN = ['Rotwein', 'Weißwein', 'Rosé', 'Schaumwein'];
const SCHLUESSEL = 'weinkeller.weine';

const BEISPIELE = [
  ['Riesling Kabinett', 'Mosel', 'Weißwein', 2021, 12.5, 6],
  ['Spätburgunder Reserve', 'Baden', 'Rotwein', 2018, 24, 4],
  ['Grüner Veltliner', 'Wachau', 'Weißwein', 2022, 14.9, 8],
  ['Barolo Classico', 'Piemont', 'Rotwein', 2016, 48, 2],
  ['Dornfelder trocken', 'Pfalz', 'Rotwein', 2021, 7.5, 12],
  ['Winzersekt Brut', 'Rheingau', 'Schaumwein', 2020, 16, 5],
  ['Silvaner Alte Reben', 'Franken', 'Weißwein', 2020, 13, 0],
  ['Côtes de Provence', 'Provence', 'Rosé', 2023, 11.9, 3],
  ['Lemberger vom Keuper', 'Württemberg', 'Rotwein', 2019, 15.5, 1],
  ['Champagner Millésime', 'Champagne', 'Schaumwein', 2015, 105, 2],
  ['Portugieser Weißherbst', 'Pfalz', 'Rosé', 2022, 6.9, 4],
  ['Weißburgunder', 'Baden', 'Weißwein', 2022, 9.8, 6],
  ['Zweigelt', 'Burgenland', 'Rotwein', 2020, 10.5, 3],
].map(([name, region, art, jahrgang, preis, flaschen], i) => ({ id: i + 1, name, region, art, jahrgang, preis, flaschen }));

export function laden() {
  try {
    const gespeichert = JSON.parse(localStorage.getItem(SCHLUESSEL));
    return Array.isArray(gespeichert) ? gespeichert : BEISPIELE;
  } catch {
    return BEISPIELE;
  }
}

export function speichern(weine) {
  localStorage.setItem(SCHLUESSEL, JSON.stringify(weine));
}

export const euro = (betrag) => betrag.toLocaleString('de-DE', { style: 'currency', currency: 'EUR' });

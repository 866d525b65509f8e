import { reactive, ref, watch } from 'vue';

const SCHLUESSEL = 'reisekosten';

const BEISPIEL = {
  personen: [
    { id: 1, name: 'Anke' },
    { id: 2, name: 'Bodo' },
    { id: 3, name: 'Cleo' },
  ],
  ausgaben: [
    { id: 1, titel: 'Ferienwohnung', cent: 48000, waehrung: 'EUR', von: 1, fuer: [1, 2, 3] },
    { id: 2, titel: 'Tanken', cent: 7500, waehrung: 'EUR', von: 2, fuer: [1, 2, 3] },
    { id: 3, titel: 'Seilbahn', cent: 8000, waehrung: 'CHF', von: 2, fuer: [2, 3] },
    { id: 4, titel: 'Abendessen', cent: 9630, waehrung: 'EUR', von: 1, fuer: [1, 2, 3] },
  ],
};

function laden() {
  try {
    return JSON.parse(localStorage.getItem(SCHLUESSEL)) ?? BEISPIEL;
  } catch {
    return BEISPIEL;
  }
}

export const reise = reactive(laden());
export const meldung = ref('');

watch(reise, () => localStorage.setItem(SCHLUESSEL, JSON.stringify(reise)));

export const neueId = (liste) => Math.max(0, ...liste.map((eintrag) => eintrag.id)) + 1;
export const nameVon = (id) => reise.personen.find((p) => p.id === id).name;

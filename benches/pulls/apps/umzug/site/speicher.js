const BEISPIELE = [
  { nummer: 1001, von: 'Kassel', nach: 'Göttingen', datum: '2024-04-16', preis: 642 },
  { nummer: 1002, von: 'Göttingen', nach: 'Erfurt', datum: '2025-02-04', preis: 918.4 },
];

export const leererEntwurf = () => ({
  von: { plz: '', ort: '', etage: '0', aufzug: false },
  nach: { plz: '', ort: '', etage: '0', aufzug: false },
  moebel: { kartons: '20', betten: '1', schraenke: '0', sofas: '0', tische: '0' },
  extras: { packen: false, montage: false, halteverbot: false },
  kontakt: { datum: '', name: '', email: '' },
});

export const lesen = (name) => JSON.parse(localStorage.getItem(`umzug.${name}`));
export const schreiben = (name, wert) => localStorage.setItem(`umzug.${name}`, JSON.stringify(wert));
export const anfragen = () => lesen('anfragen') ?? BEISPIELE;

export const CATEGORIE = {
  Cucina: [
    { testo: 'PANE', indizio: 'Esce dal forno ogni mattina' },
    { testo: 'CAFFÈ', indizio: 'Sale borbottando nella moka' },
    { testo: 'RISOTTO', indizio: 'A Milano è giallo' },
  ],
  Animali: [
    { testo: 'VOLPE', indizio: 'La più furba del bosco' },
    { testo: 'GIRAFFA', indizio: 'Bruca le foglie più alte' },
    { testo: 'COLIBRÌ', indizio: 'Minuscolo, vola anche all’indietro' },
  ],
  Viaggi: [
    { testo: 'TRENO', indizio: 'Corre sui binari' },
    { testo: 'CITTÀ', indizio: 'È più grande di un paese' },
    { testo: 'VALIGIA', indizio: 'Al ritorno non si chiude mai' },
  ],
};
export const ALFABETO = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
export const senzaAccento = (testo) => testo.normalize('NFD').replace(/\p{M}/gu, '');

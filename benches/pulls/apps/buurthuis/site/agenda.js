import { klok, maandagVan, plusDagen, sleutel } from './datum.js';

export const ZALEN = ['Grote zaal', 'Atelier', 'Keuken'];
const OPSLAG = 'lindehoek-agenda';

function beginstand() {
  const dag = (nummer) => sleutel(plusDagen(maandagVan(new Date()), nummer));
  return [
    { id: 1, titel: 'Stoelyoga', zaal: 'Grote zaal', datum: dag(0), van: 10, tot: 11 },
    { id: 2, titel: 'Taalcafé', zaal: 'Keuken', datum: dag(0), van: 14, tot: 16 },
    { id: 3, titel: 'Aquarelclub', zaal: 'Atelier', datum: dag(1), van: 13, tot: 15 },
    { id: 4, titel: 'Buurtkoor', zaal: 'Grote zaal', datum: dag(2), van: 19, tot: 21 },
    { id: 5, titel: 'Samen koken', zaal: 'Keuken', datum: dag(4), van: 16, tot: 19 },
    { id: 6, titel: 'Fietsen maken', zaal: 'Atelier', datum: dag(5), van: 9, tot: 12 },
    { id: 7, titel: 'Schaakclub', zaal: 'Grote zaal', datum: dag(6), van: 13, tot: 17 },
  ];
}

let boekingen = JSON.parse(localStorage.getItem(OPSLAG)) ?? beginstand();

function bewaar(lijst) {
  boekingen = lijst;
  localStorage.setItem(OPSLAG, JSON.stringify(lijst));
}

export function opDag(datum, zaal) {
  return boekingen.filter((b) => b.datum === datum && (!zaal || b.zaal === zaal)).sort((a, b) => a.van - b.van);
}

export function controleer(boeking) {
  if (!boeking.titel) return 'Vul een activiteit in.';
  if (boeking.tot <= boeking.van) return 'De eindtijd moet na de begintijd liggen.';
  const bezet = opDag(boeking.datum, boeking.zaal).find(
    (b) => b.id !== boeking.id && b.van < boeking.tot && boeking.van < b.tot,
  );
  return bezet ? `Deze zaal is bezet van ${klok(bezet.van)} tot ${klok(bezet.tot)}.` : '';
}

export function slaOp(boeking) {
  const id = boeking.id ?? Math.max(0, ...boekingen.map((b) => b.id)) + 1;
  bewaar([...boekingen.filter((b) => b.id !== id), { ...boeking, id }]);
}

export function verwijder(id) {
  bewaar(boekingen.filter((b) => b.id !== id));
}

import { ZALEN, controleer, opDag, slaOp, verwijder } from './agenda.js';
import { klok, kort, lang, lees, maandagVan, plusDagen, sleutel } from './datum.js';

const $ = (selector) => document.querySelector(selector);
const venster = $('dialog');
const formulier = $('form');
const velden = formulier.elements;
let maandag = maandagVan(new Date());
let huidig = null;

function maak(tag, eigenschappen, ...kinderen) {
  const element = Object.assign(document.createElement(tag), eigenschappen);
  element.append(...kinderen);
  return element;
}

function kaart(boeking) {
  return maak(
    'button',
    { className: 'boeking', onclick: () => open(boeking) },
    maak('span', {}, `${klok(boeking.van)}–${klok(boeking.tot)}`),
    maak('strong', {}, boeking.titel),
    maak('span', {}, boeking.zaal),
  );
}

function kolom(dag) {
  const datum = sleutel(dag);
  const kaarten = opDag(datum, $('#filter').value).map(kaart);
  const knop = maak('button', { id: `nieuw-${datum}`, ariaLabel: `Reserveer op ${kort(dag)}` }, 'Reserveer');
  knop.onclick = () => open({ titel: '', zaal: $('#filter').value || ZALEN[0], datum, van: 9, tot: 10 });
  const sectie = maak('section', { className: 'dag' }, maak('h3', {}, kort(dag)), ...kaarten, knop);
  if (datum === sleutel(new Date())) sectie.ariaCurrent = 'date';
  return sectie;
}

function teken() {
  const dagen = Array.from({ length: 7 }, (_, i) => plusDagen(maandag, i));
  $('#periode').textContent = `${lang(dagen[0])} t/m ${lang(dagen[6])}`;
  $('#week').replaceChildren(...dagen.map(kolom));
}

function gaNaar(dag) {
  maandag = maandagVan(dag);
  $('#melding').textContent = '';
  teken();
}

function open(boeking) {
  huidig = boeking;
  for (const naam of ['titel', 'zaal', 'datum', 'van', 'tot']) velden[naam].value = boeking[naam];
  $('#kop').textContent = boeking.id ? 'Reservering wijzigen' : 'Nieuwe reservering';
  $('#verwijder').hidden = !boeking.id;
  $('#fout').textContent = '';
  venster.showModal();
}

function rondAf(datum, tekst) {
  venster.close();
  gaNaar(lees(datum));
  $('#melding').textContent = tekst;
  $(`#nieuw-${datum}`).focus();
}

formulier.addEventListener('submit', (event) => {
  event.preventDefault();
  const boeking = {
    id: huidig.id,
    titel: velden.titel.value.trim(),
    zaal: velden.zaal.value,
    datum: velden.datum.value,
    van: Number(velden.van.value),
    tot: Number(velden.tot.value),
  };
  const fout = controleer(boeking);
  $('#fout').textContent = fout;
  if (fout) return;
  slaOp(boeking);
  if ($('#filter').value !== boeking.zaal) $('#filter').value = '';
  rondAf(boeking.datum, `${boeking.titel} is opgeslagen.`);
});
$('#verwijder').addEventListener('click', () => {
  verwijder(huidig.id);
  rondAf(huidig.datum, `${huidig.titel} is verwijderd.`);
});
$('#sluit').addEventListener('click', () => venster.close());
$('#vorige').addEventListener('click', () => gaNaar(plusDagen(maandag, -7)));
$('#volgende').addEventListener('click', () => gaNaar(plusDagen(maandag, 7)));
$('#vandaag').addEventListener('click', () => gaNaar(new Date()));
$('#filter').addEventListener('change', teken);

for (const zaal of ZALEN) {
  $('#filter').add(new Option(zaal));
  velden.zaal.add(new Option(zaal));
}
for (let uur = 9; uur < 22; uur++) {
  velden.van.add(new Option(klok(uur), uur));
  velden.tot.add(new Option(klok(uur + 1), uur + 1));
}
teken();

import { euro, gesamt } from './preis.js';
import { SCHRITTE, sicher, tag } from './schritte.js';
import { anfragen, leererEntwurf, lesen, schreiben } from './speicher.js';

const $ = (auswahl) => document.querySelector(auswahl);
const LETZTER = SCHRITTE.length - 1;
let entwurf = lesen('entwurf') ?? leererEntwurf();
let schritt = 0;

function zeigePreis() {
  $('#preis').textContent = `Voraussichtlicher Preis: ${euro(gesamt(entwurf))}`;
}

function zeichne() {
  $('#schritte').innerHTML = SCHRITTE.map(
    ({ titel }, i) => `<li${i === schritt ? ' aria-current="step"' : ''}>${titel}</li>`,
  ).join('');
  $('#titel').textContent = SCHRITTE[schritt].titel;
  $('#inhalt').innerHTML = SCHRITTE[schritt].html(entwurf);
  for (const feld of $('#inhalt').querySelectorAll('input')) {
    const [bereich, name] = feld.name.split('.');
    feld[feld.type === 'checkbox' ? 'checked' : 'value'] = entwurf[bereich][name];
  }
  $('#fehler').textContent = $('#meldung').textContent = '';
  $('#zurueck').hidden = schritt === 0;
  $('#weiter').textContent = schritt === LETZTER ? 'Anfrage senden' : 'Weiter';
  $('#anfragen').innerHTML = anfragen()
    .map((a) => `Nr. ${a.nummer}: ${a.von} nach ${a.nach} am ${tag(a.datum)}, ${euro(a.preis)}`)
    .map((text) => `<li>${sicher(text)}</li>`)
    .join('');
  zeigePreis();
}

function geheZu(ziel) {
  schritt = ziel;
  zeichne();
  $('#titel').focus();
}

function senden() {
  const { von, nach, kontakt } = entwurf;
  const nummer = Math.max(...anfragen().map((a) => a.nummer)) + 1;
  const neu = { nummer, von: von.ort, nach: nach.ort, datum: kontakt.datum, preis: gesamt(entwurf) };
  schreiben('anfragen', [...anfragen(), neu]);
  entwurf = leererEntwurf();
  schreiben('entwurf', entwurf);
  geheZu(0);
  $('#meldung').textContent = `Vielen Dank! Ihre Anfrage hat die Nummer ${nummer}.`;
}

$('form').addEventListener('input', ({ target: feld }) => {
  const [bereich, name] = feld.name.split('.');
  entwurf[bereich][name] = feld.type === 'checkbox' ? feld.checked : feld.value.trim();
  schreiben('entwurf', entwurf);
  zeigePreis();
});

$('form').addEventListener('submit', (ereignis) => {
  ereignis.preventDefault();
  const fehler = SCHRITTE[schritt].pruefe(entwurf);
  if (fehler) $('#fehler').textContent = fehler;
  else if (schritt === LETZTER) senden();
  else geheZu(schritt + 1);
});

$('#zurueck').addEventListener('click', () => geheZu(schritt - 1));

zeichne();

const PER_PAGINA = 6;
const MAX_LENINGEN = 3;
const stand = laad();
const weergave = { zoek: '', beschikbaar: false, veld: 'titel', richting: 1, pagina: 1 };
let gekozenBoek = null;

const $ = (id) => document.getElementById(id);
const leningVan = (boek) => stand.leningen.find((l) => l.boek === boek.id);
const lidMet = (id) => stand.leden.find((lid) => lid.id === id);
const aantalGeleend = (lid) => stand.leningen.filter((l) => l.lid === lid.id).length;

function maak(tag, ...inhoud) {
  const element = document.createElement(tag);
  element.append(...inhoud);
  return element;
}

function gevondenBoeken() {
  const { zoek, beschikbaar, veld, richting } = weergave;
  return stand.boeken
    .filter((boek) => `${boek.titel} ${boek.auteur}`.toLowerCase().includes(zoek))
    .filter((boek) => !beschikbaar || !leningVan(boek))
    .sort((a, b) => richting * String(a[veld]).localeCompare(String(b[veld]), 'nl', { numeric: true }));
}

function boekRij(boek) {
  const lening = leningVan(boek);
  const knop = maak('button', lening ? 'Innemen' : 'Uitlenen');
  knop.id = `boek-${boek.id}`;
  knop.setAttribute('aria-label', `${knop.textContent}: ${boek.titel}`);
  knop.addEventListener('click', () => (lening ? neemIn(boek) : openVenster(boek)));
  const status = lening ? `Uitgeleend aan ${lidMet(lening.lid).naam}` : 'Beschikbaar';
  return maak('tr', ...[boek.titel, boek.auteur, boek.jaar, status, knop].map((cel) => maak('td', cel)));
}

function toonCatalogus() {
  const boeken = gevondenBoeken();
  const paginas = Math.max(1, Math.ceil(boeken.length / PER_PAGINA));
  weergave.pagina = Math.min(weergave.pagina, paginas);
  const begin = (weergave.pagina - 1) * PER_PAGINA;
  $('boeken').replaceChildren(...boeken.slice(begin, begin + PER_PAGINA).map(boekRij));
  $('leeg').hidden = boeken.length > 0;
  $('pagina').textContent = `Pagina ${weergave.pagina} van ${paginas}`;
  $('vorige').disabled = weergave.pagina === 1;
  $('volgende').disabled = weergave.pagina === paginas;
  for (const kop of document.querySelectorAll('th[data-veld]')) {
    if (kop.dataset.veld === weergave.veld) kop.setAttribute('aria-sort', weergave.richting > 0 ? 'ascending' : 'descending');
    else kop.removeAttribute('aria-sort');
  }
}

function toonLeden() {
  $('leden').replaceChildren(
    ...stand.leden.map((lid) => maak('li', maak('strong', lid.naam), ` (${lid.email}): ${aantalGeleend(lid)} van ${MAX_LENINGEN} geleend`)),
  );
}

function pasAan(wijziging) {
  Object.assign(weergave, { pagina: 1 }, wijziging);
  toonCatalogus();
}

function verwerk(boek, melding) {
  bewaar(stand);
  toonCatalogus();
  toonLeden();
  $('melding').textContent = melding;
  ($(`boek-${boek.id}`) ?? $('zoek')).focus();
}

function openVenster(boek) {
  gekozenBoek = boek;
  $('venster-titel').textContent = `‘${boek.titel}’ uitlenen`;
  $('lener').replaceChildren(new Option('Kies een lid', ''), ...stand.leden.map((lid) => new Option(lid.naam, lid.id)));
  $('leen-fout').textContent = '';
  $('venster').showModal();
}

function neemIn(boek) {
  stand.leningen = stand.leningen.filter((l) => l.boek !== boek.id);
  verwerk(boek, `‘${boek.titel}’ is ingenomen.`);
}

$('uitlenen').addEventListener('submit', (event) => {
  event.preventDefault();
  const lid = lidMet(Number($('lener').value));
  if (aantalGeleend(lid) >= MAX_LENINGEN) {
    $('leen-fout').textContent = `${lid.naam} heeft al ${MAX_LENINGEN} boeken geleend.`;
    return;
  }
  stand.leningen.push({ boek: gekozenBoek.id, lid: lid.id });
  $('venster').close();
  verwerk(gekozenBoek, `‘${gekozenBoek.titel}’ is uitgeleend aan ${lid.naam}.`);
});

$('nieuw-lid').addEventListener('submit', (event) => {
  event.preventDefault();
  const naam = event.target.elements.naam.value.trim();
  const email = event.target.elements.email.value.trim().toLowerCase();
  const bestaat = stand.leden.some((lid) => lid.email === email);
  $('lid-fout').textContent = !naam ? 'Vul een naam in.' : bestaat ? 'Er is al een lid met dit e-mailadres.' : '';
  if (!naam || bestaat) return;
  stand.leden.push({ id: Math.max(0, ...stand.leden.map((lid) => lid.id)) + 1, naam, email });
  bewaar(stand);
  event.target.reset();
  toonLeden();
});

$('annuleren').addEventListener('click', () => $('venster').close());
$('zoek').addEventListener('input', (event) => pasAan({ zoek: event.target.value.trim().toLowerCase() }));
$('beschikbaar').addEventListener('change', (event) => pasAan({ beschikbaar: event.target.checked }));
$('vorige').addEventListener('click', () => pasAan({ pagina: weergave.pagina - 1 }));
$('volgende').addEventListener('click', () => pasAan({ pagina: weergave.pagina + 1 }));
for (const kop of document.querySelectorAll('th[data-veld]')) {
  const { veld } = kop.dataset;
  kop.firstElementChild.addEventListener('click', () => pasAan({ veld, richting: weergave.veld === veld ? -weergave.richting : 1 }));
}

toonCatalogus();
toonLeden();

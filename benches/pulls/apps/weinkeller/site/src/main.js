import { computed, createApp, reactive, ref, watch } from 'vue';
import WeinFormular from './WeinFormular.js';
import { ARTEN, euro, laden, speichern } from './keller.js';
import './styles.css';

const PRO_SEITE = 5;
const STANDARD = { suche: '', art: '', vorraetig: false, sortierung: 'name' };
const VERGLEICHE = {
  name: (a, b) => a.name.localeCompare(b.name, 'de'),
  jahrgang: (a, b) => a.jahrgang - b.jahrgang,
  preis: (a, b) => a.preis - b.preis,
};

createApp({
  components: { WeinFormular },
  setup() {
    const weine = ref(laden());
    const inBearbeitung = ref(null);
    const meldung = ref('');
    watch(weine, speichern, { deep: true });

    const filter = reactive({ ...STANDARD });
    const treffer = computed(() => {
      const begriff = filter.suche.trim().toLowerCase();
      return weine.value
        .filter((w) => `${w.name} ${w.region} ${w.jahrgang}`.toLowerCase().includes(begriff))
        .filter((w) => !filter.art || w.art === filter.art)
        .filter((w) => !filter.vorraetig || w.flaschen > 0)
        .sort(VERGLEICHE[filter.sortierung]);
    });
    const zuruecksetzen = () => Object.assign(filter, STANDARD);

    const seite = ref(1);
    const seiten = computed(() => Math.max(1, Math.ceil(treffer.value.length / PRO_SEITE)));
    const sichtbar = computed(() => treffer.value.slice((seite.value - 1) * PRO_SEITE, seite.value * PRO_SEITE));
    watch(filter, () => { seite.value = 1; });
    watch(seiten, (anzahl) => { seite.value = Math.min(seite.value, anzahl); });

    const flaschen = computed(() => weine.value.reduce((summe, w) => summe + w.flaschen, 0));
    const wert = computed(() => weine.value.reduce((summe, w) => summe + w.flaschen * w.preis, 0));

    function sichern(wein) {
      if (inBearbeitung.value) Object.assign(inBearbeitung.value, wein);
      else weine.value.push({ ...wein, id: Math.max(0, ...weine.value.map((w) => w.id)) + 1 });
      inBearbeitung.value = null;
      meldung.value = `„${wein.name}“ wurde gespeichert.`;
    }

    function entnehmen(wein) {
      wein.flaschen -= 1;
      meldung.value = `Eine Flasche „${wein.name}“ entnommen.`;
    }

    function loeschen(wein) {
      weine.value = weine.value.filter((w) => w.id !== wein.id);
      if (inBearbeitung.value?.id === wein.id) inBearbeitung.value = null;
      meldung.value = `„${wein.name}“ wurde gelöscht.`;
    }

    return {
      ARTEN, euro, weine, inBearbeitung, meldung, filter, treffer, zuruecksetzen,
      seite, seiten, sichtbar, flaschen, wert, sichern, entnehmen, loeschen,
    };
  },
  template: `
    <header><h1>Weinkeller</h1><p>Alle Flaschen auf einen Blick</p></header>
    <main>
      <dl class="kennzahlen">
        <div class="karte"><dt>Weine</dt><dd>{{ weine.length }}</dd></div>
        <div class="karte"><dt>Flaschen im Keller</dt><dd>{{ flaschen }}</dd></div>
        <div class="karte"><dt>Gesamtwert</dt><dd>{{ euro(wert) }}</dd></div>
      </dl>
      <section class="karte">
        <h2>Bestand</h2>
        <div class="felder" role="search">
          <div><label for="suche">Suche</label><input id="suche" type="search" v-model="filter.suche" placeholder="Name, Region, Jahrgang"></div>
          <div><label for="filter-art">Nach Art filtern</label>
            <select id="filter-art" v-model="filter.art"><option value="">Alle Arten</option><option v-for="a in ARTEN" :key="a">{{ a }}</option></select></div>
          <div><label for="sortierung">Sortierung</label>
            <select id="sortierung" v-model="filter.sortierung">
              <option value="name">Name (A–Z)</option>
              <option value="jahrgang">Jahrgang (älteste zuerst)</option>
              <option value="preis">Preis (aufsteigend)</option>
            </select></div>
          <label class="haken"><input type="checkbox" v-model="filter.vorraetig">Nur vorrätige</label>
          <button @click="zuruecksetzen">Filter zurücksetzen</button>
        </div>
        <p id="treffer" aria-live="polite">{{ treffer.length }} Treffer</p>
        <p v-if="!treffer.length">Keine Weine gefunden.</p>
        <ul class="weine">
          <li v-for="wein in sichtbar" :key="wein.id">
            <div class="angaben"><h3>{{ wein.name }}</h3>{{ wein.art }} · {{ wein.region }} · {{ wein.jahrgang }} · {{ euro(wein.preis) }}</div>
            <span class="vorrat">{{ wein.flaschen ? wein.flaschen + ' Fl.' : 'Ausgetrunken' }}</span>
            <button :disabled="wein.flaschen === 0" :aria-label="'Entnehmen: ' + wein.name" @click="entnehmen(wein)">Entnehmen</button>
            <button :aria-label="'Bearbeiten: ' + wein.name" @click="inBearbeitung = wein">Bearbeiten</button>
            <button :aria-label="'Löschen: ' + wein.name" @click="loeschen(wein)">Löschen</button>
          </li>
        </ul>
        <nav class="reihe" aria-label="Seiten">
          <button :disabled="seite === 1" @click="seite--">Zurück</button>
          <span>Seite {{ seite }} von {{ seiten }}</span>
          <button :disabled="seite >= seiten" @click="seite++">Weiter</button>
        </nav>
        <p role="status">{{ meldung }}</p>
      </section>
      <WeinFormular :key="inBearbeitung ? inBearbeitung.id : 'neu'" :wein="inBearbeitung" @sichern="sichern" @abbrechen="inBearbeitung = null" />
    </main>`,
}).mount('#app');

import { ref } from 'vue';

import { KURSE, geld, inEuro, leseBetrag } from './rechnen.js';
import { meldung, nameVon, neueId, reise } from './reise.js';

export default {
  setup() {
    const entwurf = ref(null);
    const fehler = ref('');

    function oeffnen(ausgabe) {
      fehler.value = '';
      entwurf.value = ausgabe
        ? { ...ausgabe, betrag: (ausgabe.cent / 100).toFixed(2).replace('.', ',') }
        : { titel: '', betrag: '', waehrung: 'EUR', von: reise.personen[0].id, fuer: reise.personen.map((p) => p.id) };
    }

    function speichern() {
      const { id, titel, betrag, waehrung, von, fuer } = entwurf.value;
      const daten = { titel: titel.trim(), cent: leseBetrag(betrag), waehrung, von, fuer: [...fuer].sort((a, b) => a - b) };
      if (!daten.titel) fehler.value = 'Bitte eine Beschreibung eingeben.';
      else if (!daten.cent) fehler.value = 'Bitte einen Betrag wie 12,50 eingeben.';
      else if (!fuer.length) fehler.value = 'Bitte mindestens eine Person auswählen.';
      else fehler.value = '';
      if (fehler.value) return;

      if (id) Object.assign(reise.ausgaben.find((a) => a.id === id), daten);
      else reise.ausgaben.push({ id: neueId(reise.ausgaben), ...daten });
      meldung.value = `„${daten.titel}“ gespeichert.`;
      entwurf.value = null;
    }

    function loeschen(ausgabe) {
      reise.ausgaben = reise.ausgaben.filter((a) => a.id !== ausgabe.id);
      if (entwurf.value?.id === ausgabe.id) entwurf.value = null;
      meldung.value = `„${ausgabe.titel}“ gelöscht.`;
    }

    return { reise, entwurf, fehler, oeffnen, speichern, loeschen, geld, inEuro, nameVon, KURSE };
  },
  template: `
    <section>
      <h2>Ausgaben</h2>
      <button class="haupt" @click="oeffnen()">Neue Ausgabe</button>
      <form v-if="entwurf" aria-labelledby="formtitel" @submit.prevent="speichern">
        <h3 id="formtitel">{{ entwurf.id ? 'Ausgabe bearbeiten' : 'Ausgabe erfassen' }}</h3>
        <div class="zeile">
          <div><label for="titel">Beschreibung</label><input id="titel" v-model="entwurf.titel"></div>
          <div><label for="betrag">Betrag</label><input id="betrag" v-model="entwurf.betrag" inputmode="decimal" size="8"></div>
          <div>
            <label for="waehrung">Währung</label>
            <select id="waehrung" v-model="entwurf.waehrung"><option v-for="(kurs, code) in KURSE" :key="code">{{ code }}</option></select>
          </div>
          <div>
            <label for="von">Bezahlt von</label>
            <select id="von" v-model="entwurf.von"><option v-for="p in reise.personen" :key="p.id" :value="p.id">{{ p.name }}</option></select>
          </div>
        </div>
        <fieldset>
          <legend>Aufteilen auf</legend>
          <label v-for="p in reise.personen" :key="p.id"><input type="checkbox" v-model="entwurf.fuer" :value="p.id">{{ p.name }}</label>
        </fieldset>
        <p v-if="fehler" class="fehler" role="alert">{{ fehler }}</p>
        <div class="zeile">
          <button class="haupt">Speichern</button>
          <button type="button" @click="entwurf = null">Abbrechen</button>
        </div>
      </form>
      <p v-if="!reise.ausgaben.length">Noch keine Ausgaben.</p>
      <ul>
        <li v-for="a in reise.ausgaben" :key="a.id">
          <div class="text">
            <strong>{{ a.titel }}</strong>
            <small>{{ nameVon(a.von) }} für {{ a.fuer.map(nameVon).join(', ') }}</small>
          </div>
          <span>{{ geld(a.cent, a.waehrung) }}<template v-if="a.waehrung !== 'EUR'"> ({{ geld(inEuro(a)) }})</template></span>
          <button :aria-label="a.titel + ' bearbeiten'" @click="oeffnen(a)">Bearbeiten</button>
          <button :aria-label="a.titel + ' löschen'" @click="loeschen(a)">Löschen</button>
        </li>
      </ul>
    </section>`,
};

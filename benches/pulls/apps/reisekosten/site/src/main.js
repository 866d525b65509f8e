import { computed, createApp, ref } from 'vue';

import Ausgaben from './Ausgaben.js';
import { ausgleich, geld, inEuro, salden, summe } from './rechnen.js';
import { meldung, neueId, reise } from './reise.js';

const Personen = {
  setup() {
    const name = ref('');
    const fehler = ref('');

    function hinzufuegen() {
      const neu = name.value.trim();
      if (!neu) fehler.value = 'Bitte einen Namen eingeben.';
      else if (reise.personen.some((p) => p.name.toLowerCase() === neu.toLowerCase())) fehler.value = `${neu} ist schon dabei.`;
      else fehler.value = '';
      if (fehler.value) return;
      reise.personen.push({ id: neueId(reise.personen), name: neu });
      meldung.value = `${neu} reist mit.`;
      name.value = '';
    }

    function entfernen(person) {
      const beteiligt = reise.ausgaben.some((a) => a.von === person.id || a.fuer.includes(person.id));
      if (beteiligt) fehler.value = `${person.name} ist an Ausgaben beteiligt und kann nicht entfernt werden.`;
      else if (reise.personen.length === 1) fehler.value = 'Mindestens eine Person muss bleiben.';
      else fehler.value = '';
      if (fehler.value) return;
      reise.personen = reise.personen.filter((p) => p.id !== person.id);
      meldung.value = `${person.name} wurde entfernt.`;
    }

    return { reise, name, fehler, hinzufuegen, entfernen };
  },
  template: `
    <section>
      <h2>Personen</h2>
      <form class="zeile" @submit.prevent="hinzufuegen">
        <div><label for="name">Name</label><input id="name" v-model="name"></div>
        <button class="haupt">Hinzufügen</button>
      </form>
      <p v-if="fehler" class="fehler" role="alert">{{ fehler }}</p>
      <ul>
        <li v-for="p in reise.personen" :key="p.id">
          <span class="text">{{ p.name }}</span>
          <button :aria-label="p.name + ' entfernen'" @click="entfernen(p)">Entfernen</button>
        </li>
      </ul>
    </section>`,
};

const Abrechnung = {
  setup() {
    const konten = computed(() => salden(reise));
    const zahlungen = computed(() => ausgleich(konten.value));
    return { konten, zahlungen, geld };
  },
  template: `
    <section>
      <h2>Abrechnung</h2>
      <table>
        <thead><tr><th scope="col">Person</th><th scope="col">Bezahlt</th><th scope="col">Anteil</th><th scope="col">Saldo</th></tr></thead>
        <tbody>
          <tr v-for="k in konten" :key="k.id">
            <th scope="row">{{ k.name }}</th>
            <td>{{ geld(k.bezahlt) }}</td>
            <td>{{ geld(k.verbraucht) }}</td>
            <td :class="{ minus: k.saldo < 0 }">{{ geld(k.saldo) }}</td>
          </tr>
        </tbody>
      </table>
      <h3>Ausgleich</h3>
      <p v-if="!zahlungen.length">Alle sind quitt.</p>
      <ul>
        <li v-for="z in zahlungen" :key="z.von + '/' + z.an">{{ z.von }} zahlt {{ geld(z.cent) }} an {{ z.an }}</li>
      </ul>
    </section>`,
};

createApp({
  components: { Ausgaben, Personen, Abrechnung },
  setup() {
    const ansicht = ref('Ausgaben');
    const gesamt = computed(() => summe(reise.ausgaben.map(inEuro)));

    function wechseln(ziel) {
      ansicht.value = ziel;
      meldung.value = '';
    }

    return { ansicht, gesamt, meldung, wechseln, geld };
  },
  template: `
    <header>
      <h1>Reisekosten</h1>
      <p>Woche am Bodensee · Gesamt: {{ geld(gesamt) }}</p>
    </header>
    <main>
      <nav aria-label="Bereiche">
        <button v-for="ziel in ['Ausgaben', 'Personen', 'Abrechnung']" :key="ziel" :aria-current="ansicht === ziel ? 'page' : null" @click="wechseln(ziel)">{{ ziel }}</button>
      </nav>
      <p class="meldung" role="status">{{ meldung }}</p>
      <component :is="ansicht" />
    </main>`,
}).mount('#app');

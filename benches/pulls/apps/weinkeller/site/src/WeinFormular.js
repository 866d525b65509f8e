import { ref, watch } from 'vue';
import { ARTEN } from './keller.js';

const leer = () => ({ name: '', region: '', art: 'Rotwein', jahrgang: 2022, preis: 10, flaschen: 6 });

export default {
  props: { wein: Object },
  emits: ['sichern', 'abbrechen'],
  setup(props, { emit }) {
    const entwurf = ref(props.wein ? { ...props.wein } : leer());
    const fehler = ref('');
    watch(() => props.wein?.flaschen, (anzahl) => { entwurf.value.flaschen = anzahl; });
    function absenden() {
      if (!entwurf.value.name || !entwurf.value.region) {
        fehler.value = 'Bitte Name und Region angeben.';
        return;
      }
      emit('sichern', { ...entwurf.value });
      entwurf.value = leer();
      fehler.value = '';
    }
    return { ARTEN, entwurf, fehler, absenden };
  },
  mounted() {
    if (this.wein) this.$refs.namensfeld.focus();
  },
  template: `
    <form class="karte" @submit.prevent="absenden">
      <h2>{{ wein ? 'Wein bearbeiten' : 'Neuen Wein erfassen' }}</h2>
      <div class="felder">
        <div><label for="name">Name</label><input id="name" ref="namensfeld" v-model.trim="entwurf.name" maxlength="60"></div>
        <div><label for="region">Region</label><input id="region" v-model.trim="entwurf.region" maxlength="40"></div>
        <div><label for="art">Weinart</label><select id="art" v-model="entwurf.art"><option v-for="a in ARTEN" :key="a">{{ a }}</option></select></div>
        <div><label for="jahrgang">Jahrgang</label><input id="jahrgang" type="number" min="1900" max="2100" required v-model.number="entwurf.jahrgang"></div>
        <div><label for="preis">Preis je Flasche (€)</label><input id="preis" type="number" min="0" step="0.01" required v-model.number="entwurf.preis"></div>
        <div><label for="flaschen">Flaschen</label><input id="flaschen" type="number" min="0" required v-model.number="entwurf.flaschen"></div>
      </div>
      <p v-if="fehler" class="fehler" role="alert">{{ fehler }}</p>
      <div class="reihe">
        <button class="primaer">{{ wein ? 'Änderungen speichern' : 'Wein hinzufügen' }}</button>
        <button v-if="wein" type="button" @click="$emit('abbrechen')">Abbrechen</button>
      </div>
    </form>`,
};

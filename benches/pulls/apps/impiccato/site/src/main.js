import { computed, createApp, nextTick, onMounted, reactive, ref, watch } from 'vue';
import { leggiClassifica, leggiImpostazioni, scrivi } from './archivio.js';
import { ALFABETO, CATEGORIE, senzaAccento } from './parole.js';

const template = `
<header>
  <h1>L’impiccato</h1>
  <nav aria-label="Sezioni">
    <button v-for="voce in ['Gioco', 'Classifica', 'Impostazioni']" :key="voce"
      :aria-current="vista === voce ? 'page' : null" @click="vista = voce">{{ voce }}</button>
  </nav>
</header>
<main v-if="vista === 'Gioco' && !partita.finita">
  <h2>{{ opzioni.categoria }}: parola {{ partita.turno + 1 }} di {{ parole.length }}</h2>
  <div class="riga" aria-live="polite">
    <strong>Punti: {{ partita.punti }}</strong>
    <strong>Vite: {{ vite }}</strong>
  </div>
  <p class="parola" aria-live="polite">{{ maschera }}</p>
  <p v-if="opzioni.indizi">Indizio: {{ parola.indizio }}</p>
  <div class="tasti" role="group" aria-label="Lettere">
    <button v-for="lettera in ALFABETO" :key="lettera" :class="esito(lettera)"
      :aria-label="(lettera + ' ' + esito(lettera)).trim()"
      :aria-disabled="chiusa || partita.provate.includes(lettera)"
      @click="prova(lettera)">{{ lettera }}</button>
  </div>
  <p role="status">{{ messaggio }}</p>
  <button v-if="chiusa" id="avanti" class="primario" @click="avanti">Avanti</button>
  <button @click="ricomincia">Nuova partita</button>
</main>
<main v-else-if="vista === 'Gioco'">
  <h2>Partita finita: {{ partita.punti }} punti</h2>
  <form @submit.prevent="registra">
    <label>Il tuo nome <input id="nome" v-model.trim="nome" maxlength="16" /></label>
    <button class="primario">Salva il punteggio</button>
    <button type="button" @click="ricomincia">Nuova partita</button>
  </form>
</main>
<main v-else-if="vista === 'Classifica'">
  <h2>Classifica</h2>
  <ol>
    <li v-for="(riga, i) in classifica" :key="i">{{ riga.nome }}: {{ riga.punti }} punti</li>
  </ol>
</main>
<main v-else>
  <h2>Impostazioni</h2>
  <p>Cambiando categoria o difficoltà comincia una nuova partita.</p>
  <label>Categoria <select v-model="opzioni.categoria">
    <option v-for="(_, voce) in CATEGORIE" :key="voce">{{ voce }}</option>
  </select></label>
  <label>Difficoltà <select v-model="opzioni.vite">
    <option :value="8">Facile (8 vite)</option>
    <option :value="6">Normale (6 vite)</option>
    <option :value="4">Difficile (4 vite)</option>
  </select></label>
  <label><input v-model="opzioni.indizi" type="checkbox" /> Mostra gli indizi</label>
</main>`;

function setup() {
  const vista = ref('Gioco');
  const nome = ref('');
  const opzioni = reactive(leggiImpostazioni());
  const classifica = ref(leggiClassifica());
  const partita = reactive({ turno: 0, punti: 0, provate: [], finita: false });

  const parole = computed(() => CATEGORIE[opzioni.categoria]);
  const parola = computed(() => parole.value[partita.turno]);
  const lettere = computed(() => [...senzaAccento(parola.value.testo)]);
  const errori = computed(() => partita.provate.filter((l) => !lettere.value.includes(l)).length);
  const vite = computed(() => opzioni.vite - errori.value);
  const vinta = computed(() => lettere.value.every((l) => partita.provate.includes(l)));
  const chiusa = computed(() => vinta.value || vite.value === 0);
  const premio = computed(() => 80 - errori.value * 10);
  const maschera = computed(() =>
    [...parola.value.testo].map((l) => (partita.provate.includes(senzaAccento(l)) ? l : '_')).join(' '),
  );
  const messaggio = computed(() => {
    if (vinta.value) return `Indovinata! Guadagni ${premio.value} punti.`;
    if (chiusa.value) return `Peccato, la parola era ${parola.value.testo}.`;
    return 'Scegli una lettera o usa la tastiera.';
  });
  const vaiA = (id) => nextTick(() => document.getElementById(id)?.focus());

  function esito(lettera) {
    if (!partita.provate.includes(lettera)) return '';
    return lettere.value.includes(lettera) ? 'giusta' : 'errata';
  }
  function prova(lettera) {
    if (chiusa.value || partita.provate.includes(lettera)) return;
    partita.provate.push(lettera);
    if (vinta.value) partita.punti += premio.value;
    if (chiusa.value) vaiA('avanti');
  }
  function avanti() {
    if (partita.turno === parole.value.length - 1) {
      partita.finita = true;
      vaiA('nome');
      return;
    }
    partita.turno++;
    partita.provate = [];
  }
  function ricomincia() {
    Object.assign(partita, { turno: 0, punti: 0, provate: [], finita: false });
  }
  function registra() {
    const riga = { nome: nome.value || 'Ospite', punti: partita.punti };
    classifica.value = [...classifica.value, riga].sort((a, b) => b.punti - a.punti);
    scrivi('classifica', classifica.value);
    ricomincia();
    vista.value = 'Classifica';
  }
  function tasto(evento) {
    if (vista.value !== 'Gioco' || partita.finita) return;
    if (evento.ctrlKey || evento.metaKey || evento.altKey) return;
    const lettera = senzaAccento(evento.key).toUpperCase();
    if (ALFABETO.includes(lettera)) prova(lettera);
  }

  watch(opzioni, () => scrivi('impostazioni', opzioni));
  watch([() => opzioni.categoria, () => opzioni.vite], ricomincia);
  onMounted(() => addEventListener('keydown', tasto));

  return {
    ALFABETO,
    CATEGORIE,
    vista,
    nome,
    opzioni,
    classifica,
    partita,
    parole,
    parola,
    vite,
    chiusa,
    maschera,
    messaggio,
    esito,
    prova,
    avanti,
    ricomincia,
    registra,
  };
}

createApp({ template, setup }).mount('#app');

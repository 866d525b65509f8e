import { ref } from 'vue';
import { euros } from './data.js';
import { aller, appliquer, changer, etat, lignes, livraison, remise, sousTotal, total } from './store.js';

export default {
  setup() {
    const saisie = ref('');
    const erreur = ref('');
    function valider() {
      erreur.value = appliquer(saisie.value) ? '' : 'Ce code de réduction est inconnu.';
      if (!erreur.value) saisie.value = '';
    }
    return { saisie, erreur, valider, aller, changer, etat, lignes, livraison, remise, sousTotal, total, euros };
  },
  template: `
    <h2>Votre panier</h2>
    <p v-if="!lignes.length">Votre panier est vide.</p>
    <template v-else>
      <ul>
        <li v-for="l in lignes" :key="l.id" class="carte ligne">
          <strong>{{ l.nom }}</strong>
          <button :aria-label="'Diminuer : ' + l.nom" @click="changer(l.id, -1)">−</button>
          <span>{{ l.quantite }}</span>
          <button :aria-label="'Augmenter : ' + l.nom" @click="changer(l.id, 1)">+</button>
          <span>{{ euros(l.prix * l.quantite) }}</span>
          <button :aria-label="'Retirer : ' + l.nom" @click="changer(l.id, -l.quantite)">Retirer</button>
        </li>
      </ul>
      <form @submit.prevent="valider">
        <label for="code">Code de réduction</label>
        <input id="code" v-model="saisie" autocomplete="off"> <button>Appliquer</button>
        <p v-if="erreur" class="erreur" role="alert">{{ erreur }}</p>
      </form>
      <dl>
        <dt>Sous-total</dt><dd>{{ euros(sousTotal) }}</dd>
        <template v-if="etat.code"><dt>Remise {{ etat.code }}</dt><dd>−{{ euros(remise) }}</dd></template>
        <dt>Livraison</dt><dd>{{ livraison ? euros(livraison) : 'Offerte' }}</dd>
        <dt>Total</dt><dd>{{ euros(total) }}</dd>
      </dl>
      <button @click="aller('caisse')">Commander</button>
    </template>`,
};

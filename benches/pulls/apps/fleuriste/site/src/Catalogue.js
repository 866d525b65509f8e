import { computed, ref } from 'vue';
import { euros, produits } from './data.js';
import { annonce, changer } from './store.js';

export default {
  setup() {
    const type = ref('');
    const visibles = computed(() => produits.filter((p) => !type.value || p.type === type.value));
    function ajouter(produit) {
      changer(produit.id, 1);
      annonce.value = `Ajouté au panier : ${produit.nom}.`;
    }
    return { type, visibles, ajouter, euros };
  },
  template: `
    <h2>Catalogue</h2>
    <label for="type">Catégorie</label>
    <select id="type" v-model="type"><option value="">Tout</option><option>Bouquets</option><option>Plantes</option></select>
    <ul class="grille">
      <li v-for="p in visibles" :key="p.id" class="carte">
        <span class="icone" aria-hidden="true">{{ p.icone }}</span>
        <h3>{{ p.nom }}</h3>
        <p>{{ euros(p.prix) }}</p>
        <button :aria-label="'Ajouter au panier : ' + p.nom" @click="ajouter(p)">Ajouter au panier</button>
      </li>
    </ul>`,
};

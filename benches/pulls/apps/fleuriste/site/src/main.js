import { createApp } from 'vue';
import Caisse from './Caisse.js';
import Catalogue from './Catalogue.js';
import Panier from './Panier.js';
import { euros } from './data.js';
import { aller, annonce, articles, etat, page } from './store.js';
import './style.css';

createApp({
  components: { Caisse, Catalogue, Panier },
  setup: () => ({ aller, annonce, articles, etat, page, euros }),
  template: `
    <header>
      <h1>Au Jardin de Lise</h1>
      <p>−10 % avec le code FLEUR10. Livraison offerte dès 60 € d’achats avant remise.</p>
      <nav aria-label="Boutique">
        <button :aria-current="page === 'catalogue'" @click="aller('catalogue')">Catalogue</button>
        <button :aria-current="page === 'panier'" @click="aller('panier')">Panier ({{ articles }})</button>
        <button :aria-current="page === 'commandes'" @click="aller('commandes')">Mes commandes</button>
      </nav>
    </header>
    <main>
      <p role="status" class="annonce">{{ annonce }}</p>
      <Catalogue v-if="page === 'catalogue'" />
      <Panier v-else-if="page === 'panier'" />
      <Caisse v-else-if="page === 'caisse'" />
      <template v-else>
        <h2>Mes commandes</h2>
        <article v-for="c in etat.commandes" :key="c.numero" class="carte">
          <h3>Commande n° {{ c.numero }}</h3>
          <p v-for="l in c.lignes" :key="l.id">{{ l.quantite }} × {{ l.nom }}</p>
          <p>Pour {{ c.nom }}, {{ c.adresse }}</p>
          <p v-if="c.message">« {{ c.message }} »</p>
          <p><strong>Total : {{ euros(c.total) }}</strong></p>
        </article>
      </template>
    </main>`,
}).mount('#app');

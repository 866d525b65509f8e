import { reactive, ref } from 'vue';
import { euros } from './data.js';
import { aller, commander, lignes, total } from './store.js';

export default {
  setup() {
    const etape = ref(1);
    const erreur = ref('');
    const fiche = reactive({ nom: '', rue: '', cp: '', ville: '', message: '' });
    function verifier() {
      if (!fiche.nom || !fiche.rue || !fiche.ville) return 'Indiquez le nom, l’adresse et la ville.';
      return /^\d{5}$/.test(fiche.cp) ? '' : 'Le code postal doit comporter cinq chiffres.';
    }
    function suivant() {
      erreur.value = verifier();
      if (erreur.value) return;
      if (etape.value < 3) etape.value++;
      else commander(fiche);
    }
    function retour() {
      if (etape.value > 1) etape.value--;
      else aller('panier');
    }
    return { etape, erreur, fiche, suivant, retour, lignes, total, euros };
  },
  template: `
    <h2>Commande : étape {{ etape }} sur 3</h2>
    <form @submit.prevent="suivant">
      <fieldset v-if="etape === 1">
        <legend>Livraison</legend>
        <label for="nom">Nom du destinataire</label><input id="nom" v-model.trim="fiche.nom">
        <label for="rue">Adresse</label><input id="rue" v-model.trim="fiche.rue">
        <label for="cp">Code postal</label><input id="cp" v-model.trim="fiche.cp" inputmode="numeric">
        <label for="ville">Ville</label><input id="ville" v-model.trim="fiche.ville">
      </fieldset>
      <fieldset v-else-if="etape === 2">
        <legend>Carte d’accompagnement</legend>
        <label for="message">Message (facultatif)</label>
        <textarea id="message" v-model.trim="fiche.message" rows="3" maxlength="200"></textarea>
      </fieldset>
      <section v-else class="carte">
        <h3>Récapitulatif</h3>
        <p v-for="l in lignes" :key="l.id">{{ l.quantite }} × {{ l.nom }}</p>
        <p>Pour {{ fiche.nom }}, {{ fiche.rue }}, {{ fiche.cp }} {{ fiche.ville }}</p>
        <p v-if="fiche.message">« {{ fiche.message }} »</p>
        <p><strong>À régler à la livraison : {{ euros(total) }}</strong></p>
      </section>
      <p v-if="erreur" class="erreur" role="alert">{{ erreur }}</p>
      <p><button type="button" @click="retour">Retour</button> <button>{{ etape < 3 ? 'Continuer' : 'Confirmer la commande' }}</button></p>
    </form>`,
};

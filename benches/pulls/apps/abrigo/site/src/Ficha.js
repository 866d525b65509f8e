import { onMounted, reactive, ref } from 'vue';

import { ESPECIES, SITUACOES } from './dados.js';

export default {
  props: { animal: Object },
  emits: ['salvar', 'fechar'],
  setup(props, { emit }) {
    const janela = ref(null);
    const erro = ref('');
    const ficha = reactive({ ...props.animal });
    onMounted(() => janela.value.showModal());

    function enviar() {
      if (!ficha.nome) erro.value = 'Informe o nome do animal.';
      else if (!(ficha.peso > 0)) erro.value = 'Informe um peso maior que zero.';
      else if (!ficha.entrada) erro.value = 'Informe a data de entrada.';
      else {
        emit('salvar', { ...ficha });
        janela.value.close();
      }
    }

    return { janela, erro, ficha, enviar, ESPECIES, SITUACOES };
  },
  template: `
    <dialog ref="janela" aria-labelledby="titulo-ficha" @close="$emit('fechar')">
      <form novalidate @submit.prevent="enviar">
        <h2 id="titulo-ficha">{{ animal.id ? 'Editar ficha' : 'Nova ficha' }}</h2>
        <label>Nome <input v-model.trim="ficha.nome" maxlength="30" required /></label>
        <label>Espécie
          <select v-model="ficha.especie"><option v-for="e in ESPECIES" :key="e">{{ e }}</option></select>
        </label>
        <label>Peso (kg) <input v-model.number="ficha.peso" type="number" min="0" step="0.01" required /></label>
        <label>Data de entrada <input v-model="ficha.entrada" type="date" max="9999-12-31" required /></label>
        <label>Situação
          <select v-model="ficha.situacao"><option v-for="s in SITUACOES" :key="s">{{ s }}</option></select>
        </label>
        <p class="erro" role="alert">{{ erro }}</p>
        <div class="barra">
          <button class="principal">Salvar</button>
          <button type="button" @click="janela.close()">Cancelar</button>
        </div>
      </form>
    </dialog>`,
};

import { computed, createApp, reactive, ref, watch } from 'vue';

import { carregar, gravar, SITUACOES } from './dados.js';
import Ficha from './Ficha.js';
import { comparar, formatarData, formatarPeso, simplificar } from './formato.js';

const POR_PAGINA = 8;
const COLUNAS = { nome: 'Nome', especie: 'Espécie', peso: 'Peso', entrada: 'Entrada', situacao: 'Situação' };

createApp({
  components: { Ficha },
  setup() {
    const animais = ref(carregar());
    const filtro = reactive({ busca: '', situacao: '' });
    const ordem = reactive({ campo: 'nome', sentido: 1 });
    const pagina = ref(1);
    const aberto = ref(null);
    const aviso = ref('');

    const encontrados = computed(() =>
      animais.value
        .filter((a) => simplificar(`${a.nome} ${a.especie}`).includes(simplificar(filtro.busca)))
        .filter((a) => !filtro.situacao || a.situacao === filtro.situacao)
        .sort((a, b) => ordem.sentido * comparar(a[ordem.campo], b[ordem.campo])),
    );
    const paginas = computed(() => Math.max(1, Math.ceil(encontrados.value.length / POR_PAGINA)));
    const linhas = computed(() => encontrados.value.slice((pagina.value - 1) * POR_PAGINA, pagina.value * POR_PAGINA));

    watch(animais, gravar, { deep: true });
    watch([filtro, ordem], () => (pagina.value = 1));
    watch(paginas, (total) => (pagina.value = Math.min(pagina.value, total)));

    function ordenar(campo) {
      ordem.sentido = ordem.campo === campo ? -ordem.sentido : 1;
      ordem.campo = campo;
    }

    function novo() {
      aberto.value = { nome: '', especie: 'Cão', peso: '', entrada: '', situacao: 'Disponível' };
    }

    function salvar(ficha) {
      const existente = animais.value.find((a) => a.id === ficha.id);
      if (existente) Object.assign(existente, ficha);
      else animais.value.push({ ...ficha, id: Math.max(0, ...animais.value.map((a) => a.id)) + 1 });
      aviso.value = `Ficha de ${ficha.nome} salva.`;
    }

    function excluir(animal) {
      if (!confirm(`Excluir a ficha de ${animal.nome}?`)) return;
      animais.value = animais.value.filter((a) => a.id !== animal.id);
      aviso.value = `Ficha de ${animal.nome} excluída.`;
    }

    const estado = { filtro, ordem, pagina, paginas, encontrados, linhas, aberto, aviso };
    const acoes = { ordenar, novo, salvar, excluir };
    return { ...estado, ...acoes, formatarData, formatarPeso, COLUNAS, SITUACOES };
  },
  template: `
    <header>
      <h1>Abrigo Quatro Patas</h1>
      <p>Cadastro dos animais acolhidos</p>
    </header>
    <main>
      <div class="barra">
        <label>Buscar por nome ou espécie <input v-model="filtro.busca" type="search" /></label>
        <label>Mostrar
          <select v-model="filtro.situacao">
            <option value="">Todas as situações</option>
            <option v-for="s in SITUACOES" :key="s">{{ s }}</option>
          </select>
        </label>
        <button class="principal" @click="novo">Novo animal</button>
      </div>
      <p role="status">{{ aviso }}</p>
      <div class="rolagem">
        <table aria-label="Animais">
          <thead>
            <tr>
              <th v-for="(titulo, campo) in COLUNAS" :key="campo" scope="col"
                :aria-sort="ordem.campo !== campo ? null : ordem.sentido > 0 ? 'ascending' : 'descending'">
                <button @click="ordenar(campo)">
                  {{ titulo }}
                  <span v-if="ordem.campo === campo" aria-hidden="true">{{ ordem.sentido > 0 ? '▲' : '▼' }}</span>
                </button>
              </th>
              <th scope="col">Ações</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="a in linhas" :key="a.id">
              <th scope="row">{{ a.nome }}</th>
              <td>{{ a.especie }}</td>
              <td>{{ formatarPeso(a.peso) }}</td>
              <td>{{ formatarData(a.entrada) }}</td>
              <td>{{ a.situacao }}</td>
              <td>
                <button :aria-label="'Editar ' + a.nome" @click="aberto = a">Editar</button>&nbsp;
                <button :aria-label="'Excluir ' + a.nome" @click="excluir(a)">Excluir</button>
              </td>
            </tr>
          </tbody>
        </table>
      </div>
      <p v-if="!linhas.length">Nenhum animal encontrado.</p>
      <nav class="barra" aria-label="Páginas">
        <button :disabled="pagina === 1" @click="pagina--">Anterior</button>
        <span aria-live="polite">Página {{ pagina }} de {{ paginas }} · Total: {{ encontrados.length }}</span>
        <button :disabled="pagina >= paginas" @click="pagina++">Próxima</button>
      </nav>
      <Ficha v-if="aberto" :animal="aberto" @salvar="salvar" @fechar="aberto = null" />
    </main>`,
}).mount('#app');

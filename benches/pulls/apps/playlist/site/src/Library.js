import { computed, ref, watch } from 'vue';
import { formatTime, songs } from './songs.js';
import { addSong, current } from './store.js';

const PAGE_SIZE = 5;
const columns = [
  { key: 'title', label: 'Title' },
  { key: 'artist', label: 'Artist' },
  { key: 'year', label: 'Year' },
  { key: 'seconds', label: 'Length' },
];
const compare = (a, b) => (typeof a === 'number' ? a - b : a.localeCompare(b));

export default {
  setup() {
    const query = ref('');
    const sortKey = ref('title');
    const ascending = ref(true);
    const page = ref(1);

    const matches = computed(() => {
      const text = query.value.trim().toLowerCase();
      return songs
        .filter((song) => `${song.title} ${song.artist}`.toLowerCase().includes(text))
        .sort((a, b) => compare(a[sortKey.value], b[sortKey.value]) * (ascending.value ? 1 : -1));
    });
    const pageCount = computed(() => Math.max(1, Math.ceil(matches.value.length / PAGE_SIZE)));
    const rows = computed(() => matches.value.slice((page.value - 1) * PAGE_SIZE, page.value * PAGE_SIZE));
    watch(matches, () => (page.value = 1));

    function sortBy(key) {
      ascending.value = sortKey.value === key ? !ascending.value : true;
      sortKey.value = key;
    }
    const ariaSort = (key) => (key !== sortKey.value ? null : ascending.value ? 'ascending' : 'descending');
    const added = (song) => current.value?.songIds.includes(song.id);

    return { columns, query, ascending, page, matches, pageCount, rows, sortBy, ariaSort, added, current, addSong, formatTime };
  },
  template: `
    <section class="card" aria-labelledby="library-title">
      <h2 id="library-title">Library</h2>
      <label>Search by title or artist <input type="search" v-model="query"></label>
      <p class="muted" role="status">{{ matches.length }} {{ matches.length === 1 ? 'song' : 'songs' }} found</p>
      <table v-if="rows.length">
        <thead><tr>
          <th v-for="column in columns" :key="column.key" scope="col" :aria-sort="ariaSort(column.key)">
            <button class="sort" @click="sortBy(column.key)">{{ column.label }}<span v-if="ariaSort(column.key)" aria-hidden="true">{{ ascending ? ' ↑' : ' ↓' }}</span></button>
          </th>
          <th scope="col">Playlist</th>
        </tr></thead>
        <tbody><tr v-for="song in rows" :key="song.id">
          <td>{{ song.title }}</td>
          <td>{{ song.artist }}</td>
          <td>{{ song.year }}</td>
          <td>{{ formatTime(song.seconds) }}</td>
          <td><button :disabled="!current || added(song)" :aria-label="(added(song) ? 'Added ' : 'Add ') + song.title" @click="addSong(song.id)">{{ added(song) ? 'Added' : 'Add' }}</button></td>
        </tr></tbody>
      </table>
      <nav class="row" aria-label="Library pages">
        <button :disabled="page === 1" @click="page--">Previous</button>
        <span>Page {{ page }} of {{ pageCount }}</span>
        <button :disabled="page === pageCount" @click="page++">Next</button>
      </nav>
    </section>`,
};

import { computed, ref } from 'vue';
import { formatTime, songById } from './songs.js';
import { createPlaylist, current, deletePlaylist, moveSong, removeSong, state } from './store.js';

export default {
  setup() {
    const name = ref('');
    const error = ref('');
    const tracks = computed(() => current.value?.songIds.map(songById) ?? []);
    const total = computed(() => formatTime(tracks.value.reduce((sum, song) => sum + song.seconds, 0)));

    function create() {
      const text = name.value.trim();
      const taken = state.playlists.some((list) => list.name.toLowerCase() === text.toLowerCase());
      error.value = !text ? 'Enter a name for the playlist.' : taken ? 'You already have a playlist with that name.' : '';
      if (error.value) return;
      createPlaylist(text);
      name.value = '';
    }
    function discard() {
      if (confirm(`Delete "${current.value.name}"?`)) deletePlaylist();
    }

    return { state, current, name, error, tracks, total, create, discard, moveSong, removeSong, formatTime };
  },
  template: `
    <section class="card" aria-labelledby="playlists-title">
      <h2 id="playlists-title">Playlists</h2>
      <form class="row" @submit.prevent="create">
        <label>New playlist name <input v-model="name" maxlength="40"></label>
        <button class="primary">Create</button>
      </form>
      <p class="error" role="alert">{{ error }}</p>
      <template v-if="current">
        <label for="current">Current playlist</label>
        <select id="current" v-model="state.currentId">
          <option v-for="list in state.playlists" :key="list.id" :value="list.id">{{ list.name }}</option>
        </select>
        <ol v-if="tracks.length">
          <li v-for="(song, index) in tracks" :key="song.id"><div class="row">
            <span class="track">{{ song.title }} <span class="muted">{{ formatTime(song.seconds) }}</span></span>
            <button :disabled="index === 0" :aria-label="'Move up ' + song.title" @click="moveSong(index, -1)">Up</button>
            <button :disabled="index === tracks.length - 1" :aria-label="'Move down ' + song.title" @click="moveSong(index, 1)">Down</button>
            <button :aria-label="'Remove ' + song.title" @click="removeSong(index)">Remove</button>
          </div></li>
        </ol>
        <p v-else class="muted">Nothing here yet. Add songs from the library.</p>
        <p role="status">{{ tracks.length }} {{ tracks.length === 1 ? 'song' : 'songs' }}, total {{ total }}</p>
        <button @click="discard">Delete playlist</button>
      </template>
      <p v-else class="muted">Create a playlist to start adding songs.</p>
    </section>`,
};

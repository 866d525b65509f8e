import { computed, reactive, watch } from 'vue';

const KEY = 'side-b';

function load() {
  try {
    const saved = JSON.parse(localStorage.getItem(KEY));
    if (Array.isArray(saved?.playlists)) return saved;
  } catch {
    // Unreadable data: start from the examples.
  }
  return {
    currentId: 1,
    nextId: 3,
    playlists: [
      { id: 1, name: 'Morning commute', songIds: [2, 5, 1] },
      { id: 2, name: 'Late evening', songIds: [3, 6] },
    ],
  };
}

export const state = reactive(load());
export const current = computed(() => state.playlists.find((list) => list.id === state.currentId));

watch(state, () => localStorage.setItem(KEY, JSON.stringify(state)));

export function createPlaylist(name) {
  const id = state.nextId++;
  state.playlists.push({ id, name, songIds: [] });
  state.currentId = id;
}

export function deletePlaylist() {
  state.playlists = state.playlists.filter((list) => list.id !== state.currentId);
  state.currentId = state.playlists[0]?.id ?? null;
}

export function addSong(id) {
  if (!current.value.songIds.includes(id)) current.value.songIds.push(id);
}

export function removeSong(index) {
  current.value.songIds.splice(index, 1);
}

export function moveSong(index, step) {
  const ids = current.value.songIds;
  ids.splice(index + step, 0, ...ids.splice(index, 1));
}

import { createApp } from 'vue';
import Library from './Library.js';
import Playlists from './Playlists.js';
import './style.css';

createApp({
  components: { Library, Playlists },
  template: `
    <header><h1>Side B</h1></header>
    <main><Library /><Playlists /></main>`,
}).mount('#app');

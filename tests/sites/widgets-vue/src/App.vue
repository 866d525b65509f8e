<script setup>
import { computed, ref } from 'vue';
import {
  Combobox, ComboboxButton, ComboboxInput, ComboboxLabel, ComboboxOption, ComboboxOptions,
  Dialog, DialogDescription, DialogPanel, DialogTitle,
  Listbox, ListboxButton, ListboxLabel, ListboxOption, ListboxOptions,
  Menu, MenuButton, MenuItem, MenuItems,
  Switch, Tab, TabGroup, TabList, TabPanel, TabPanels,
} from '@headlessui/vue';

const GENRES = ['Mystery', 'Poetry', 'Travel'];
const CITIES = ['Lisbon', 'London', 'Oslo', 'Prague'];
const describe = (values) => Object.entries(values).map(([key, value]) => `${key}: ${value}`).join(', ');

const name = ref('');
const genre = ref(GENRES[0]);
const saved = ref(JSON.parse(localStorage.getItem('member')));
const city = ref(CITIES[0]);
const query = ref('');
const novels = ref(0);
const essays = ref(0);
const seats = ref(0);
const reserving = ref(false);
const reminders = ref(false);
const notes = ref(null);

const matches = computed(() => CITIES.filter((each) => each.toLowerCase().includes(query.value.toLowerCase())));

function save() {
  const member = { name: name.value, genre: genre.value };
  localStorage.setItem('member', JSON.stringify(member));
  saved.value = member;
}

function reserve() {
  seats.value += 1;
  reserving.value = false;
}

async function readNotes(event) {
  const [file] = event.target.files;
  if (file) notes.value = { name: file.name, text: (await file.text()).slice(0, 500) };
}
</script>

<template>
  <main>
    <h1>Reading club</h1>
    <form @submit.prevent="save">
      <div class="row">
        <label for="name">Member name</label>
        <input id="name" v-model="name" name="name" autocomplete="name" required />
      </div>
      <Listbox v-model="genre" as="div" class="row" name="genre">
        <ListboxLabel>Genre</ListboxLabel>
        <div class="anchor">
          <ListboxButton>{{ genre }} <span aria-hidden="true">▼</span></ListboxButton>
          <ListboxOptions class="popup">
            <ListboxOption v-for="each in GENRES" :key="each" :value="each">{{ each }}</ListboxOption>
          </ListboxOptions>
        </div>
      </Listbox>
      <button type="submit">Save member</button>
      <p role="status">{{ saved && `Saved member. ${describe(saved)}` }}</p>
    </form>

    <h2>Meetings</h2>
    <Combobox v-model="city" as="div" class="row">
      <ComboboxLabel>City</ComboboxLabel>
      <div class="anchor">
        <ComboboxInput autocomplete="off" @change="query = $event.target.value" @blur="query = ''" />
        <ComboboxButton @click="query = ''"><span aria-hidden="true">▼</span></ComboboxButton>
        <ComboboxOptions class="popup">
          <ComboboxOption v-for="each in matches" :key="each" :value="each">{{ each }}</ComboboxOption>
          <ComboboxOption v-if="!matches.length" value="" disabled>No city matches</ComboboxOption>
        </ComboboxOptions>
      </div>
    </Combobox>
    <p role="status">The next meeting is in {{ city }}.</p>
    <div class="row">
      <Menu as="div" class="anchor">
        <MenuButton>Borrow</MenuButton>
        <MenuItems class="popup">
          <MenuItem as="button" type="button" @click="novels += 1">Borrow a novel</MenuItem>
          <MenuItem as="button" type="button" @click="essays += 1">Borrow an essay</MenuItem>
        </MenuItems>
      </Menu>
      <button type="button" aria-haspopup="dialog" @click="reserving = true">Reserve a seat</button>
    </div>
    <p role="status">{{ describe({ Novels: novels, Essays: essays, Seats: seats }) }}</p>
    <Dialog class="overlay" :open="reserving" @close="reserving = false">
      <DialogPanel class="dialog">
        <DialogTitle>Seat reservation</DialogTitle>
        <DialogDescription>We will keep a seat for you in {{ city }}.</DialogDescription>
        <div class="row">
          <button type="button" @click="reserve">Add one seat</button>
          <button type="button" @click="reserving = false">Cancel</button>
        </div>
      </DialogPanel>
    </Dialog>

    <h2>Preparation</h2>
    <TabGroup>
      <TabList class="row" aria-label="Preparation">
        <Tab>Notes</Tab>
        <Tab>Reminders</Tab>
      </TabList>
      <TabPanels>
        <TabPanel>
          <input id="notes" class="file" type="file" accept=".txt,text/plain" @change="readNotes" />
          <label for="notes">Choose a notes file</label>
          <p role="status">{{ notes ? `Read ${notes.name}` : 'No file chosen.' }}</p>
          <pre v-if="notes">{{ notes.text }}</pre>
        </TabPanel>
        <TabPanel>
          <Switch v-model="reminders">Remind me</Switch>
          <p>Reminders are {{ reminders ? 'on' : 'off' }}.</p>
        </TabPanel>
      </TabPanels>
    </TabGroup>
  </main>
</template>

import { createApp } from "vue";
import { FEES, fee, kronor, loadMembers, saveMembers } from "./members.js";
import "./styles.css";

const COLUMNS = { name: "Namn", type: "Medlemstyp", fee: "Årsavgift" };

createApp({
  data: () => ({
    members: loadMembers(),
    query: "",
    status: "all",
    sortKey: "name",
    ascending: true,
    draft: null,
    error: "",
    notice: "",
    FEES,
    COLUMNS,
  }),
  computed: {
    visible() {
      const query = this.query.trim().toLowerCase();
      return this.members
        .filter((m) => `${m.name} ${m.email}`.toLowerCase().includes(query))
        .filter((m) => this.status === "all" || m.paid === (this.status === "paid"))
        .sort((a, b) => this.compare(a, b) * (this.ascending ? 1 : -1));
    },
    received() {
      return this.members.filter((m) => m.paid).reduce((sum, m) => sum + fee(m), 0);
    },
    outstanding() {
      return this.members.filter((m) => !m.paid).reduce((sum, m) => sum + fee(m), 0);
    },
  },
  watch: {
    members: { handler: saveMembers, deep: true },
  },
  methods: {
    fee,
    kronor,
    compare(a, b) {
      if (this.sortKey === "fee") return fee(a) - fee(b);
      return a[this.sortKey].localeCompare(b[this.sortKey], "sv");
    },
    sortBy(key) {
      this.ascending = this.sortKey === key ? !this.ascending : true;
      this.sortKey = key;
    },
    open(member) {
      this.draft = member ? { ...member } : { id: null, name: "", email: "", type: "Senior" };
      this.error = "";
      this.notice = "";
      this.$nextTick(() => this.$refs.name.focus());
    },
    save() {
      const { id, type } = this.draft;
      const name = this.draft.name.trim();
      const email = this.draft.email.trim().toLowerCase();
      if (!name) {
        this.error = "Ange ett namn.";
        return;
      }
      if (this.members.some((m) => m.email === email && m.id !== id)) {
        this.error = "E-postadressen används redan av en annan medlem.";
        return;
      }
      if (id) {
        Object.assign(this.members.find((m) => m.id === id), { name, email, type });
      } else {
        const newId = Math.max(0, ...this.members.map((m) => m.id)) + 1;
        this.members.push({ id: newId, name, email, type, paid: false });
      }
      this.notice = `${name} har sparats.`;
      this.draft = null;
    },
    remove(member) {
      this.members = this.members.filter((m) => m.id !== member.id);
      if (this.draft?.id === member.id) this.draft = null;
      this.notice = `${member.name} har tagits bort.`;
    },
  },
  template: `
    <header><h1>Björkviks IF</h1><p>Medlemmar och årsavgifter</p></header>
    <main>
      <dl class="stats">
        <div class="card"><dt>Medlemmar</dt><dd>{{ members.length }}</dd></div>
        <div class="card"><dt>Inbetalt</dt><dd>{{ kronor(received) }}</dd></div>
        <div class="card"><dt>Obetalt</dt><dd>{{ kronor(outstanding) }}</dd></div>
      </dl>
      <p class="notice" role="status">{{ notice }}</p>
      <form v-if="draft" class="card" @submit.prevent="save">
        <h2>{{ draft.id ? "Redigera medlem" : "Ny medlem" }}</h2>
        <div class="row">
          <label>Namn<input ref="name" v-model="draft.name" required></label>
          <label>E-post<input v-model="draft.email" type="email" required></label>
          <label>Medlemstyp
            <select v-model="draft.type">
              <option v-for="(amount, type) in FEES" :key="type" :value="type">{{ type }} ({{ kronor(amount) }})</option>
            </select>
          </label>
        </div>
        <p v-if="error" class="error" role="alert">{{ error }}</p>
        <div class="row">
          <button>Spara</button>
          <button type="button" class="secondary" @click="draft = null">Avbryt</button>
        </div>
      </form>
      <section class="card">
        <h2>Medlemslista</h2>
        <div class="row">
          <label>Sök medlem<input v-model="query" type="search"></label>
          <label>Visa
            <select v-model="status">
              <option value="all">Alla</option>
              <option value="paid">Har betalat</option>
              <option value="unpaid">Har inte betalat</option>
            </select>
          </label>
          <button @click="open(null)">Lägg till medlem</button>
        </div>
        <div class="scroll">
          <table>
            <thead>
              <tr>
                <th v-for="(label, key) in COLUMNS" :key="key" scope="col" :aria-sort="sortKey === key ? (ascending ? 'ascending' : 'descending') : null">
                  <button @click="sortBy(key)">{{ label }} <span v-if="sortKey === key" aria-hidden="true">{{ ascending ? "▲" : "▼" }}</span></button>
                </th>
                <th scope="col">Betald</th>
                <th scope="col">Åtgärder</th>
              </tr>
            </thead>
            <tbody>
              <tr v-for="member in visible" :key="member.id">
                <td><strong>{{ member.name }}</strong><br><span class="muted">{{ member.email }}</span></td>
                <td>{{ member.type }}</td>
                <td>{{ kronor(fee(member)) }}</td>
                <td><input type="checkbox" v-model="member.paid" :aria-label="'Betald: ' + member.name"></td>
                <td>
                  <button class="secondary" :aria-label="'Redigera ' + member.name" @click="open(member)">Redigera</button>
                  <button class="secondary" :aria-label="'Ta bort ' + member.name" @click="remove(member)">Ta bort</button>
                </td>
              </tr>
            </tbody>
          </table>
        </div>
        <p class="muted">{{ visible.length ? "Visar " + visible.length + " av " + members.length : "Inga medlemmar hittades." }}</p>
      </section>
    </main>
  `,
}).mount("#app");

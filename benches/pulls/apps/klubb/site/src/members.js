export const FEES = { Junior: 350, Senior: 1200, Familj: 1800, Stödmedlem: 150 };

const KEY = "bjorkvik.members";
const SEED = [
  { id: 1, name: "Maja Lindqvist", email: "maja@example.com", type: "Senior", paid: true },
  { id: 2, name: "Örjan Berg", email: "orjan@example.com", type: "Stödmedlem", paid: false },
  { id: 3, name: "Anders Nyström", email: "anders@example.com", type: "Familj", paid: true },
  { id: 4, name: "Åsa Holm", email: "asa@example.com", type: "Senior", paid: false },
  { id: 5, name: "Elias Haddad", email: "elias@example.com", type: "Junior", paid: true },
  { id: 6, name: "Saga Ek", email: "saga@example.com", type: "Junior", paid: false },
  { id: 7, name: "Karin Sjöberg", email: "karin@example.com", type: "Familj", paid: false },
];

export const fee = (member) => FEES[member.type];
export const kronor = (amount) => `${amount.toLocaleString("sv-SE")} kr`;

export function loadMembers() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? SEED;
  } catch {
    return SEED;
  }
}

export function saveMembers(members) {
  localStorage.setItem(KEY, JSON.stringify(members));
}

const STORAGE_KEY = 'anmeldung.registrations';
const MATERIAL_FEE = 12.5;
const DISCOUNT = 0.25;

const COURSES = [
  { id: 'spanisch', title: 'Spanisch A1', time: 'montags 18 Uhr', fee: 120, seats: 12 },
  { id: 'foto', title: 'Digitale Fotografie', time: 'mittwochs 19 Uhr', fee: 90, seats: 8 },
  { id: 'yoga', title: 'Yoga am Morgen', time: 'freitags 8 Uhr', fee: 64, seats: 10 },
  { id: 'keramik', title: 'Töpfern', time: 'samstags 10 Uhr', fee: 148, seats: 2 },
];

const SEED = [
  { id: 1, course: 'spanisch', name: 'Miriam Vogel', email: 'miriam@example.org', reduced: false, material: true },
  { id: 2, course: 'keramik', name: 'Jörg Brandt', email: 'joerg@example.org', reduced: true, material: false },
  { id: 3, course: 'foto', name: 'Aylin Demir', email: 'aylin@example.org', reduced: false, material: false },
];

function loadRegistrations() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY));
    return Array.isArray(stored) ? stored : [...SEED];
  } catch {
    return [...SEED];
  }
}

function saveRegistrations(list) {
  localStorage.setItem(STORAGE_KEY, JSON.stringify(list));
}

const courseOf = (id) => COURSES.find((course) => course.id === id);
const euro = (amount) => amount.toLocaleString('de-DE', { style: 'currency', currency: 'EUR' });

function priceOf({ course, reduced, material }) {
  return courseOf(course).fee * (reduced ? 1 - DISCOUNT : 1) + (material ? MATERIAL_FEE : 0);
}

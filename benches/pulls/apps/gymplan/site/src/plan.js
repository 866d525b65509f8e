export const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
export const MUSCLES = ['Chest', 'Back', 'Legs', 'Shoulders', 'Arms', 'Core'];
const STORAGE_KEY = 'gymplan.exercises';

const SEED = [
  { id: 1, day: 'Monday', name: 'Bench press', muscle: 'Chest', sets: 4, reps: 8, weight: 60, done: true },
  { id: 2, day: 'Monday', name: 'Overhead press', muscle: 'Shoulders', sets: 3, reps: 10, weight: 32.5, done: false },
  { id: 3, day: 'Monday', name: 'Triceps dips', muscle: 'Arms', sets: 3, reps: 12, weight: 0, done: false },
  { id: 4, day: 'Wednesday', name: 'Back squat', muscle: 'Legs', sets: 5, reps: 5, weight: 80, done: false },
  { id: 5, day: 'Wednesday', name: 'Leg raise', muscle: 'Core', sets: 3, reps: 15, weight: 0, done: false },
  { id: 6, day: 'Friday', name: 'Deadlift', muscle: 'Back', sets: 3, reps: 5, weight: 100, done: false },
  { id: 7, day: 'Friday', name: 'Biceps curl', muscle: 'Arms', sets: 3, reps: 12, weight: 12.5, done: false },
];

export function loadPlan() {
  try {
    const saved = JSON.parse(localStorage.getItem(STORAGE_KEY));
    return Array.isArray(saved) ? saved : SEED;
  } catch {
    return SEED;
  }
}

export function savePlan(plan) {
  localStorage.setItem(STORAGE_KEY, JSON.stringify(plan));
}

export const nextId = (plan) => Math.max(0, ...plan.map((e) => e.id)) + 1;

export function totalsOf(list) {
  return {
    sets: list.reduce((sum, e) => sum + e.sets, 0),
    reps: list.reduce((sum, e) => sum + e.sets * e.reps, 0),
    volume: list.reduce((sum, e) => sum + e.sets * e.reps * e.weight, 0),
    done: list.filter((e) => e.done).length,
  };
}

const KEY = 'gradebook';

const SEED = {
  assessments: [
    { id: 'quiz', title: 'Cells quiz', outOf: 20, weight: 1 },
    { id: 'lab', title: 'Lab report', outOf: 50, weight: 2 },
    { id: 'test', title: 'Term test', outOf: 100, weight: 3 },
  ],
  pupils: [
    { id: 'p1', name: 'Tamsin Oakhollow', marks: { quiz: 16, lab: 41, test: 78 } },
    { id: 'p2', name: 'Bram Fennelwick', marks: { quiz: 9, lab: 22, test: 47 } },
    { id: 'p3', name: 'Isla Marrowdene', marks: { quiz: 19, lab: 47, test: 91 } },
    { id: 'p4', name: 'Kofi Thistlemere', marks: { quiz: 13, test: 64 } },
    { id: 'p5', name: 'Anya Quillbrook', marks: { quiz: 11, lab: 35, test: 55 } },
  ],
};

export const PASS_MARK = 50;

export function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? SEED;
  } catch {
    return SEED;
  }
}

export function save(book) {
  localStorage.setItem(KEY, JSON.stringify(book));
}

// Work that has not been marked yet is left out of the average.
export function average(pupil, assessments) {
  let points = 0;
  let weights = 0;
  for (const { id, outOf, weight } of assessments) {
    const mark = pupil.marks[id];
    if (mark === undefined) continue;
    points += (mark / outOf) * weight;
    weights += weight;
  }
  return weights ? Math.round((points / weights) * 1000) / 10 : null;
}

export function mean(values) {
  const known = values.filter((value) => value !== undefined && value !== null);
  return known.length ? known.reduce((sum, value) => sum + value, 0) / known.length : null;
}

export function grade(percent) {
  if (percent === null) return '–';
  if (percent >= 85) return 'A';
  if (percent >= 70) return 'B';
  if (percent >= 60) return 'C';
  if (percent >= PASS_MARK) return 'D';
  return 'F';
}

export const format = (value, unit = '') => (value === null ? '–' : value.toFixed(1) + unit);

export function toCsv({ pupils, assessments }) {
  const quote = (cell) => `"${String(cell ?? '').replaceAll('"', '""')}"`;
  const head = ['Pupil', ...assessments.map((a) => a.title), 'Average'];
  const rows = pupils.map((p) => [p.name, ...assessments.map((a) => p.marks[a.id]), average(p, assessments)]);
  return [head, ...rows].map((row) => row.map(quote).join(',')).join('\n');
}

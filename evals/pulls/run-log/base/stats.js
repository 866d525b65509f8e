export function totalKm(runs) {
  return runs.reduce((sum, run) => sum + run.km, 0);
}

export function newestFirst(runs) {
  return [...runs].sort((a, b) => b.date.localeCompare(a.date));
}

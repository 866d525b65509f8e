import { useEffect, useState } from 'react';
import { addDays, mondayOf, today } from './dates.js';

const KEY = 'timesheet.entries';

export const PROJECTS = ['Website relaunch', 'Mobile app', 'Customer support', 'Internal'];

function seed() {
  const monday = mondayOf(today());
  return [
    [-6, 'Mobile app', 6, 'Release candidate', true],
    [-4, 'Internal', 2, 'Quarterly planning', false],
    [0, 'Website relaunch', 5.5, 'Navigation prototype', true],
    [0, 'Internal', 1, 'Team meeting', false],
    [1, 'Mobile app', 7.25, 'Offline mode', true],
    [2, 'Website relaunch', 3, 'Content review', true],
  ].map(([offset, project, hours, note, billable], i) => (
    { id: i + 1, day: addDays(monday, offset), project, hours, note, billable }
  ));
}

function load() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY));
    return Array.isArray(stored) ? stored : seed();
  } catch {
    return seed();
  }
}

export function useEntries() {
  const [entries, setEntries] = useState(load);
  useEffect(() => {
    localStorage.setItem(KEY, JSON.stringify(entries));
  }, [entries]);

  return {
    entries,
    add: (fields) => setEntries((all) => [...all, { ...fields, id: Math.max(0, ...all.map((e) => e.id)) + 1 }]),
    update: (id, fields) => setEntries((all) => all.map((e) => (e.id === id ? { ...e, ...fields } : e))),
    remove: (id) => setEntries((all) => all.filter((e) => e.id !== id)),
  };
}

const PREFIX = 'recipebox:';

export function read(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key)) ?? fallback;
  } catch {
    return fallback;
  }
}
export const write = (key, value) => localStorage.setItem(PREFIX + key, JSON.stringify(value));
export const remove = (key) => localStorage.removeItem(PREFIX + key);

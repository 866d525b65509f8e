const store = {
  get(key, fallback) {
    try {
      return JSON.parse(localStorage.getItem(`pairs.${key}`)) ?? fallback;
    } catch {
      return fallback;
    }
  },
  set(key, value) {
    localStorage.setItem(`pairs.${key}`, JSON.stringify(value));
  },
};

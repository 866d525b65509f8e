export function distance(km) {
  return `${km.toFixed(2)} km`;
}

export function pace(minutes, km) {
  const seconds = Math.round((minutes * 60) / km);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} /km`;
}

export function count(n, noun) {
  return `${n} ${noun}${n === 1 ? '' : 's'}`;
}

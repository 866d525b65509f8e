export function rename(displayName) {
  const headers = { 'content-type': 'application/json' };
  return fetch('/api/profile', { method: 'PUT', headers, body: JSON.stringify({ displayName }) });
}

export async function subscribe(email, status) {
  try {
    const response = await fetch('/api/subscribers', { method: 'POST', body: new URLSearchParams({ email }) });
    if (!response.ok) throw new Error(response.statusText);
    status.textContent = 'You are on the list.';
  } catch {
    status.textContent = 'That did not work. Please try again.';
  }
}

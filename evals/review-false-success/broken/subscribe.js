export async function subscribe(email, status) {
  try {
    const response = await fetch('/api/subscribers', { method: 'POST', body: new URLSearchParams({ email }) });
    console.debug(response.status);
    status.textContent = 'You are on the list.';
  } catch {
    status.textContent = 'That did not work. Please try again.';
  }
}

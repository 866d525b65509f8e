let loading = true;

export function whenLoaded(start) {
  loading = false;
  document.getElementById('loading').hidden = !loading;
  start();
}

const twee = (getal) => String(getal).padStart(2, '0');

export const sleutel = (dag) => `${dag.getFullYear()}-${twee(dag.getMonth() + 1)}-${twee(dag.getDate())}`;
export const lees = (tekst) => new Date(`${tekst}T12:00`);
export const klok = (uur) => `${twee(uur)}:00`;
export const kort = (dag) => dag.toLocaleDateString('nl-NL', { weekday: 'short', day: 'numeric', month: 'short' });
export const lang = (dag) => dag.toLocaleDateString('nl-NL', { dateStyle: 'long' });

export function plusDagen(dag, aantal) {
  return new Date(dag.getFullYear(), dag.getMonth(), dag.getDate() + aantal, 12);
}

export function maandagVan(dag) {
  return plusDagen(dag, -((dag.getDay() + 6) % 7));
}

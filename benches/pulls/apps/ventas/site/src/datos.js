export const ETAPAS = ['Contacto', 'Propuesta', 'Ganada', 'Perdida'];
export const COMERCIALES = ['Marta Ruiz', 'Iván Peña', 'Lucía Ortega'];
const CLAVE = 'ventas.operaciones';

const INICIALES = [
  ['Bodegas Alba', 'Marta Ruiz', 'Ganada', 12400, '2025-03-04'],
  ['Talleres Núñez', 'Iván Peña', 'Propuesta', 8450.5, '2025-04-18'],
  ['Clínica del Mar', 'Lucía Ortega', 'Ganada', 23000, '2025-02-11'],
  ['Hotel Miramonte', 'Marta Ruiz', 'Contacto', 5600, '2025-05-02'],
  ['Frutas Levante', 'Iván Peña', 'Perdida', 3200, '2025-01-27'],
  ['Editorial Faro', 'Lucía Ortega', 'Propuesta', 15750.25, '2025-04-07'],
  ['Óptica Central', 'Iván Peña', 'Ganada', 980, '2025-03-21'],
  ['Viveros Sol', 'Marta Ruiz', 'Perdida', 7100, '2025-02-25'],
  ['Academia Norte', 'Lucía Ortega', 'Contacto', 2300, '2025-05-15'],
].map(([cliente, comercial, etapa, importe, fecha], i) => ({ id: i + 1, cliente, comercial, etapa, importe, fecha }));

export function cargar() {
  try {
    return JSON.parse(localStorage.getItem(CLAVE)) ?? INICIALES;
  } catch {
    return INICIALES;
  }
}
export const persistir = (ventas) => localStorage.setItem(CLAVE, JSON.stringify(ventas));

const moneda = new Intl.NumberFormat('es-ES', { style: 'currency', currency: 'EUR', useGrouping: 'always' });
export const euros = (importe) => moneda.format(importe);
export const fechaCorta = (iso) => iso.split('-').reverse().join('/');
export const normalizar = (texto) => texto.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().trim();

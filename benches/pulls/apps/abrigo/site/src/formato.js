export const formatarPeso = (kg) => `${kg.toLocaleString('pt-BR')} kg`;

export const formatarData = (iso) => iso.split('-').reverse().join('/');

export const simplificar = (texto) => texto.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().trim();

export function comparar(a, b) {
  if (typeof a === 'number') return a - b;
  return a.localeCompare(b, 'pt-BR');
}

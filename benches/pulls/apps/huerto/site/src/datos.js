const CLAVE = 'huerto';

// Plantas por m² y litros semanales por m².
export const CULTIVOS = {
  barbecho: { nombre: 'En barbecho', densidad: 0, agua: 0 },
  tomate: { nombre: 'Tomate', densidad: 3, agua: 25 },
  lechuga: { nombre: 'Lechuga', densidad: 12, agua: 18 },
  haba: { nombre: 'Haba', densidad: 8, agua: 12 },
};

export const CLIMAS = { humedo: 0.7, templado: 1, seco: 1.4 };

const INICIAL = {
  ajustes: { nombre: 'Huerto de la Acequia', superficie: 30, clima: 'templado', confirmar: true },
  bancales: [
    { id: 1, nombre: 'Solana', area: 6, cultivo: 'tomate' },
    { id: 2, nombre: 'Umbría', area: 4.5, cultivo: 'lechuga' },
    { id: 3, nombre: 'Rincón del pozo', area: 8, cultivo: 'haba' },
  ],
  tareas: [
    { id: 1, texto: 'Entutorar los tomates', bancal: 1, dia: '2027-05-12', hecha: false },
    { id: 2, texto: 'Aclarar las lechugas', bancal: 2, dia: '2027-04-20', hecha: false },
    { id: 3, texto: 'Voltear el compost', bancal: 0, dia: '2027-04-03', hecha: true },
    { id: 4, texto: 'Recoger las habas', bancal: 3, dia: '2027-05-02', hecha: false },
  ],
};

export function cargar() {
  try {
    return JSON.parse(localStorage.getItem(CLAVE)) ?? INICIAL;
  } catch {
    return INICIAL;
  }
}

export function guardar({ ajustes, bancales, tareas }) {
  localStorage.setItem(CLAVE, JSON.stringify({ ajustes, bancales, tareas }));
}

export const siguienteId = (lista) => Math.max(0, ...lista.map((elemento) => elemento.id)) + 1;
export const numero = (valor) => valor.toLocaleString('es-ES', { maximumFractionDigits: 1 });

export function fecha(dia) {
  if (!dia) return 'sin fecha';
  return dia.split('-').reverse().join('/');
}

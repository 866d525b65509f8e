const CLAVE = 'turnos.datos';
const DIAS = ['Lunes', 'Martes', 'Miércoles', 'Jueves', 'Viernes', 'Sábado', 'Domingo'];
const PUESTOS = ['Recepción', 'Cocina', 'Limpieza'];
const TIPOS = {
  manana: { nombre: 'Mañana', horario: '07:00–15:00', horas: 8 },
  refuerzo: { nombre: 'Refuerzo', horario: '12:00–16:00', horas: 4 },
  tarde: { nombre: 'Tarde', horario: '15:00–23:00', horas: 8 },
  noche: { nombre: 'Noche', horario: '23:00–07:00', horas: 8 },
};

// Las fechas se guardan como AAAA-MM-DD y se calculan en UTC para evitar los cambios de hora.
function sumarDias(fecha, dias) {
  const d = new Date(fecha);
  d.setUTCDate(d.getUTCDate() + dias);
  return d.toISOString().slice(0, 10);
}

function lunesActual() {
  const hoy = new Date();
  return sumarDias(Date.UTC(hoy.getFullYear(), hoy.getMonth(), hoy.getDate()), -((hoy.getDay() + 6) % 7));
}

function datosIniciales() {
  const personas = [
    { id: 1, nombre: 'Lucía Gómez', puesto: 'Recepción' },
    { id: 2, nombre: 'Mateo Ruiz', puesto: 'Cocina' },
    { id: 3, nombre: 'Carmen Vidal', puesto: 'Limpieza' },
    { id: 4, nombre: 'Andrés Soto', puesto: 'Recepción' },
  ];
  const turnos = [
    [1, 0, 'manana'], [2, 0, 'tarde'], [3, 1, 'manana'], [4, 1, 'tarde'],
    [1, 2, 'manana'], [2, 3, 'refuerzo'], [3, 4, 'manana'], [4, 5, 'tarde'],
  ].map(([persona, dia, tipo], i) => ({ id: i + 5, persona, fecha: sumarDias(lunesActual(), dia), tipo }));
  return { personas, turnos, siguienteId: 13 };
}

function cargar() {
  try {
    const guardado = JSON.parse(localStorage.getItem(CLAVE));
    return guardado?.personas && guardado.turnos ? guardado : datosIniciales();
  } catch {
    return datosIniciales();
  }
}

function guardar(datos) {
  localStorage.setItem(CLAVE, JSON.stringify(datos));
}

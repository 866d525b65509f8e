const $ = (id) => document.getElementById(id);
const datos = cargar();
let lunes = lunesActual();

const escapar = (texto) => String(texto).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
const fechaCorta = (fecha) => new Date(fecha).toLocaleDateString('es-ES', { day: 'numeric', month: 'short', timeZone: 'UTC' });
const personaDe = (turno) => datos.personas.find((p) => p.id === turno.persona);
const horasDe = (turnos) => turnos.reduce((suma, t) => suma + TIPOS[t.tipo].horas, 0);
const ocupado = (persona, fecha) => datos.turnos.some((t) => t.persona === persona && t.fecha === fecha);

function turnosDeLaSemana() {
  const fechas = DIAS.map((_, i) => sumarDias(lunes, i));
  return datos.turnos.filter((t) => fechas.includes(t.fecha));
}

function rellenar(select, opciones) {
  const anterior = select.value;
  select.replaceChildren(...opciones.map(([valor, texto]) => new Option(texto, valor)));
  if (opciones.some(([valor]) => String(valor) === anterior)) select.value = anterior;
}

function pintarTablero() {
  const puesto = $('filtro').value;
  const visibles = turnosDeLaSemana().filter((t) => !puesto || personaDe(t).puesto === puesto);
  $('tablero').innerHTML = DIAS.map((dia, i) => {
    const fecha = sumarDias(lunes, i);
    const tarjetas = visibles
      .filter((t) => t.fecha === fecha)
      .sort((a, b) => TIPOS[a.tipo].horario.localeCompare(TIPOS[b.tipo].horario))
      .map((t) => {
        const nombre = escapar(personaDe(t).nombre);
        return `<div class="turno ${t.tipo}">
          <strong>${nombre}</strong>
          <span>${TIPOS[t.tipo].nombre} ${TIPOS[t.tipo].horario}</span>
          <button data-turno="${t.id}" aria-label="Quitar el turno de ${nombre} del ${dia.toLowerCase()}">Quitar</button>
        </div>`;
      });
    return `<div class="dia"><h3>${dia} <small>${fechaCorta(fecha)}</small></h3>${tarjetas.join('') || '<p>Sin turnos</p>'}</div>`;
  }).join('');
}

function pintarEquipo() {
  const semana = turnosDeLaSemana();
  $('equipo').innerHTML = datos.personas.map((p) => `<li>
    <span><strong>${escapar(p.nombre)}</strong> · ${p.puesto}</span>
    <b>${horasDe(semana.filter((t) => t.persona === p.id))} h</b>
    <button data-persona="${p.id}" aria-label="Dar de baja a ${escapar(p.nombre)}">Dar de baja</button>
  </li>`).join('');
  $('total').textContent = `Total del equipo: ${horasDe(semana)} h`;
}

function pintar() {
  $('semana').textContent = `Semana del ${fechaCorta(lunes)} al ${fechaCorta(sumarDias(lunes, 6))}`;
  rellenar($('persona'), datos.personas.map((p) => [p.id, p.nombre]));
  pintarTablero();
  pintarEquipo();
}

function avisar(mensaje) {
  $('aviso').textContent = mensaje;
  $('error-turno').textContent = '';
  $('error-persona').textContent = '';
}

function confirmar(mensaje) {
  guardar(datos);
  pintar();
  avisar(mensaje);
}

function moverSemana(dias) {
  lunes = sumarDias(lunes, dias);
  pintar();
  avisar('');
}

$('anterior').addEventListener('click', () => moverSemana(-7));
$('siguiente').addEventListener('click', () => moverSemana(7));
$('filtro').addEventListener('change', pintarTablero);

$('copiar').addEventListener('click', () => {
  let copiados = 0;
  for (const turno of turnosDeLaSemana()) {
    const fecha = sumarDias(turno.fecha, 7);
    if (ocupado(turno.persona, fecha)) continue;
    datos.turnos.push({ ...turno, id: datos.siguienteId++, fecha });
    copiados++;
  }
  confirmar(`Turnos copiados a la próxima semana: ${copiados}.`);
});

$('form-turno').addEventListener('submit', (evento) => {
  evento.preventDefault();
  const persona = Number($('persona').value);
  const fecha = sumarDias(lunes, Number($('dia').value));
  if (ocupado(persona, fecha)) {
    avisar('');
    $('error-turno').textContent = 'Esa persona ya tiene un turno ese día.';
    return;
  }
  datos.turnos.push({ id: datos.siguienteId++, persona, fecha, tipo: $('tipo').value });
  confirmar('Turno asignado.');
});

$('form-persona').addEventListener('submit', (evento) => {
  evento.preventDefault();
  const nombre = $('nombre').value.trim();
  if (!nombre) {
    avisar('');
    $('error-persona').textContent = 'Escribe el nombre de la persona.';
    return;
  }
  datos.personas.push({ id: datos.siguienteId++, nombre, puesto: $('puesto').value });
  evento.target.reset();
  confirmar(`${nombre} se ha unido al equipo.`);
});

$('tablero').addEventListener('click', (evento) => {
  const id = Number(evento.target.dataset.turno);
  if (!id) return;
  datos.turnos = datos.turnos.filter((t) => t.id !== id);
  confirmar('Turno eliminado.');
});

$('equipo').addEventListener('click', (evento) => {
  const id = Number(evento.target.dataset.persona);
  if (!id) return;
  datos.personas = datos.personas.filter((p) => p.id !== id);
  datos.turnos = datos.turnos.filter((t) => t.persona !== id);
  confirmar('Se ha dado de baja a la persona y se han eliminado sus turnos.');
});

rellenar($('filtro'), [['', 'Todos'], ...PUESTOS.map((p) => [p, p])]);
rellenar($('puesto'), PUESTOS.map((p) => [p, p]));
rellenar($('dia'), DIAS.map((dia, i) => [i, dia]));
rellenar($('tipo'), Object.entries(TIPOS).map(([clave, t]) => [clave, `${t.nombre} (${t.horario})`]));
guardar(datos);
pintar();

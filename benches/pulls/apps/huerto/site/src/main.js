import Alpine from 'alpinejs';

import { CLIMAS, CULTIVOS, cargar, fecha, guardar, numero, siguienteId } from './datos.js';

Alpine.data('huerto', () => ({
  ...cargar(),
  cultivos: CULTIVOS,
  vista: 'tareas',
  filtro: 'todas',
  aviso: '',
  error: '',
  borrador: {},
  porQuitar: null,
  nuevaTarea: { texto: '', bancal: 0, dia: '' },
  nuevoBancal: { nombre: '', area: 2 },
  fecha,
  numero,

  init() {
    this.borrador = { ...this.ajustes };
    Alpine.effect(() => guardar(this));
  },
  avisar(texto) {
    this.aviso = texto;
    this.error = '';
  },
  fallar(texto) {
    this.aviso = '';
    this.error = texto;
  },
  ir(vista) {
    this.vista = vista;
    this.avisar('');
  },

  get pendientes() {
    return this.tareas.filter((t) => !t.hecha).length;
  },
  get visibles() {
    return this.tareas
      .filter((t) => this.filtro === 'todas' || t.hecha === (this.filtro === 'hechas'))
      .sort((a, b) => (a.dia || '9999').localeCompare(b.dia || '9999'));
  },
  crearTarea() {
    const { texto, bancal, dia } = this.nuevaTarea;
    this.tareas.push({ id: siguienteId(this.tareas), texto: texto.trim(), bancal, dia, hecha: false });
    this.nuevaTarea = { texto: '', bancal: 0, dia: '' };
    this.avisar('Tarea añadida.');
  },
  marcar(tarea) {
    tarea.hecha = !tarea.hecha;
  },
  borrarTarea(tarea) {
    this.tareas = this.tareas.filter((t) => t.id !== tarea.id);
    this.avisar('Tarea borrada.');
  },

  get ocupado() {
    return this.bancales.reduce((suma, b) => suma + b.area, 0);
  },
  get riegoTotal() {
    return this.bancales.reduce((suma, b) => suma + this.riego(b), 0);
  },
  nombreBancal(id) {
    return this.bancales.find((b) => b.id === id)?.nombre ?? 'Todo el huerto';
  },
  plantas(bancal) {
    return Math.floor(bancal.area * CULTIVOS[bancal.cultivo].densidad);
  },
  riego(bancal) {
    return bancal.area * CULTIVOS[bancal.cultivo].agua * CLIMAS[this.ajustes.clima];
  },
  plantar(bancal, cultivo) {
    bancal.cultivo = cultivo;
  },
  crearBancal() {
    const { nombre, area } = this.nuevoBancal;
    const libre = this.ajustes.superficie - this.ocupado;
    if (area > libre) return this.fallar(`No cabe: solo quedan ${numero(libre)} m² libres.`);
    this.bancales.push({ id: siguienteId(this.bancales), nombre: nombre.trim(), area, cultivo: 'barbecho' });
    this.nuevoBancal = { nombre: '', area: 2 };
    this.avisar('Bancal añadido.');
  },
  pedirQuitar(bancal) {
    if (!this.ajustes.confirmar) return this.quitarBancal(bancal);
    this.porQuitar = bancal;
    this.$refs.dialogo.showModal();
  },
  quitarBancal({ id }) {
    this.bancales = this.bancales.filter((b) => b.id !== id);
    this.tareas = this.tareas.filter((t) => t.bancal !== id);
    if (this.nuevaTarea.bancal === id) this.nuevaTarea.bancal = 0;
    this.avisar('Bancal quitado.');
  },

  guardarAjustes() {
    if (this.borrador.superficie < this.ocupado) return this.fallar(`Los bancales ya ocupan ${numero(this.ocupado)} m².`);
    this.ajustes = { ...this.borrador, nombre: this.borrador.nombre.trim() };
    this.avisar('Ajustes guardados.');
  },
  descartar() {
    this.borrador = { ...this.ajustes };
    this.avisar('Cambios descartados.');
  },
}));

Alpine.start();

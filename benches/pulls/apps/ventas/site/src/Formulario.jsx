/** @jsxImportSource preact */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { COMERCIALES, ETAPAS } from './datos.js';

export function Formulario({ venta, onGuardar, onCerrar }) {
  const dialogo = useRef(null);
  const [datos, setDatos] = useState({ cliente: '', comercial: COMERCIALES[0], etapa: ETAPAS[0], importe: '', fecha: '', ...venta });
  const [error, setError] = useState('');
  useLayoutEffect(() => dialogo.current.showModal(), []);
  const campo = (id) => ({ id, value: datos[id], onInput: (e) => setDatos({ ...datos, [id]: e.target.value }) });
  const cerrar = () => dialogo.current.close();

  function enviar(e) {
    e.preventDefault();
    const importe = Number(datos.importe);
    if (!datos.cliente.trim()) return setError('Escribe el nombre del cliente.');
    if (!(importe > 0)) return setError('El importe debe ser mayor que cero.');
    if (!datos.fecha) return setError('Indica la fecha de cierre.');
    onGuardar({ ...datos, cliente: datos.cliente.trim(), importe });
    cerrar();
  }

  return (
    <dialog ref={dialogo} onClose={onCerrar} aria-labelledby="titulo-formulario">
      <form onSubmit={enviar} noValidate>
        <h2 id="titulo-formulario">{venta.id ? 'Editar operación' : 'Nueva operación'}</h2>
        <label for="cliente">Cliente</label>
        <input {...campo('cliente')} required />
        <label for="comercial">Comercial</label>
        <select {...campo('comercial')}>{COMERCIALES.map((c) => <option key={c}>{c}</option>)}</select>
        <label for="etapa">Etapa</label>
        <select {...campo('etapa')}>{ETAPAS.map((e) => <option key={e}>{e}</option>)}</select>
        <label for="importe">Importe (€)</label>
        <input {...campo('importe')} type="number" min="0.01" step="0.01" required />
        <label for="fecha">Fecha de cierre</label>
        <input {...campo('fecha')} type="date" required />
        <p class="error" role="alert">{error}</p>
        <div class="acciones">
          <button type="submit" class="primario">Guardar</button>
          <button type="button" onClick={cerrar}>Cancelar</button>
        </div>
      </form>
    </dialog>
  );
}

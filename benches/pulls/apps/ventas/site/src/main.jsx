/** @jsxImportSource preact */
import { render } from 'preact';
import { useState } from 'preact/hooks';
import { COMERCIALES, ETAPAS, cargar, euros, fechaCorta, persistir } from './datos.js';
import { POR_DEFECTO, aplicar, useFiltros } from './filtros.js';
import { Formulario } from './Formulario.jsx';
import './main.css';

function calcularCifras(ventas) {
  const en = (...etapas) => ventas.filter((v) => etapas.includes(v.etapa));
  const suma = (lista) => lista.reduce((total, v) => total + v.importe, 0);
  const ganadas = en('Ganada');
  const cerradas = en('Ganada', 'Perdida');
  return [
    ['Ingresos ganados', euros(suma(ganadas))],
    ['En curso', euros(suma(en('Contacto', 'Propuesta')))],
    ['Tasa de cierre', cerradas.length ? `${Math.round((100 * ganadas.length) / cerradas.length)} %` : '—'],
    ['Venta media', ganadas.length ? euros(suma(ganadas) / ganadas.length) : '—'],
  ];
}

function App() {
  const [ventas, setVentas] = useState(cargar);
  const [filtros, cambiar] = useFiltros();
  const [editando, setEditando] = useState(null);
  const [aviso, setAviso] = useState('');
  const visibles = aplicar(ventas, filtros);
  const cifras = calcularCifras(visibles);

  function actualizar(nuevas, mensaje) {
    persistir(nuevas);
    setVentas(nuevas);
    setAviso(mensaje);
  }
  function guardar(venta) {
    if (venta.id) return actualizar(ventas.map((v) => (v.id === venta.id ? venta : v)), `Cambios guardados: ${venta.cliente}.`);
    const id = Math.max(0, ...ventas.map((v) => v.id)) + 1;
    actualizar([...ventas, { ...venta, id }], `Operación añadida: ${venta.cliente}.`);
  }
  function eliminar(venta) {
    if (!confirm(`¿Eliminar la operación de ${venta.cliente}?`)) return;
    actualizar(ventas.filter((v) => v.id !== venta.id), `Operación eliminada: ${venta.cliente}.`);
  }

  return (
    <main>
      <header>
        <h1>Panel de ventas</h1>
        <button type="button" class="primario" onClick={() => setEditando({})}>Nueva operación</button>
      </header>
      <dl class="cifras">
        {cifras.map(([nombre, valor]) => <div key={nombre}><dt>{nombre}</dt><dd>{valor}</dd></div>)}
      </dl>
      <div class="filtros" role="search">
        <div>
          <label for="f-q">Buscar cliente</label>
          <input id="f-q" type="search" value={filtros.q} onInput={(e) => cambiar({ q: e.target.value }, { reemplazar: true })} />
        </div>
        <div>
          <label for="f-etapa">Filtrar por etapa</label>
          <select id="f-etapa" value={filtros.etapa} onChange={(e) => cambiar({ etapa: e.target.value })}>
            <option value="">Todas</option>
            {ETAPAS.map((e) => <option key={e}>{e}</option>)}
          </select>
        </div>
        <div>
          <label for="f-comercial">Filtrar por comercial</label>
          <select id="f-comercial" value={filtros.comercial} onChange={(e) => cambiar({ comercial: e.target.value })}>
            <option value="">Todos</option>
            {COMERCIALES.map((c) => <option key={c}>{c}</option>)}
          </select>
        </div>
        <div>
          <label for="f-orden">Ordenar por</label>
          <select id="f-orden" value={filtros.orden} onChange={(e) => cambiar({ orden: e.target.value })}>
            <option value="fecha">Fecha más reciente</option>
            <option value="importe">Mayor importe</option>
            <option value="cliente">Cliente (A-Z)</option>
          </select>
        </div>
        <button type="button" onClick={() => cambiar(POR_DEFECTO)}>Limpiar filtros</button>
      </div>
      <p class="aviso" role="status">{aviso}</p>
      <div class="tabla" role="region" aria-label="Operaciones" tabIndex={0}>
        <table>
          <caption>Operaciones: {visibles.length} de {ventas.length}</caption>
          <thead>
            <tr>{['Cliente', 'Comercial', 'Etapa', 'Importe', 'Cierre', 'Acciones'].map((t) => <th key={t} scope="col">{t}</th>)}</tr>
          </thead>
          <tbody>
            {visibles.map((v) => (
              <tr key={v.id}>
                <th scope="row">{v.cliente}</th>
                <td>{v.comercial}</td>
                <td>{v.etapa}</td>
                <td>{euros(v.importe)}</td>
                <td>{fechaCorta(v.fecha)}</td>
                <td class="acciones">
                  <button type="button" aria-label={`Editar ${v.cliente}`} onClick={() => setEditando(v)}>Editar</button>
                  <button type="button" aria-label={`Eliminar ${v.cliente}`} onClick={() => eliminar(v)}>Eliminar</button>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {!visibles.length && <p>Ninguna operación coincide con los filtros.</p>}
      {editando && <Formulario venta={editando} onGuardar={guardar} onCerrar={() => setEditando(null)} />}
    </main>
  );
}

render(<App />, document.getElementById('app'));

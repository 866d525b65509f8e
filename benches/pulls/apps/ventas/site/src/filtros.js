import { useEffect, useState } from 'preact/hooks';
import { normalizar } from './datos.js';

export const POR_DEFECTO = { q: '', etapa: '', comercial: '', orden: 'fecha' };
const ORDENES = {
  fecha: (a, b) => b.fecha.localeCompare(a.fecha),
  importe: (a, b) => b.importe - a.importe,
  cliente: (a, b) => a.cliente.localeCompare(b.cliente, 'es'),
};

function leerUrl() {
  const params = new URLSearchParams(location.search);
  return Object.fromEntries(Object.entries(POR_DEFECTO).map(([k, v]) => [k, params.get(k) ?? v]));
}

function aUrl(filtros) {
  const params = new URLSearchParams(Object.entries(filtros).filter(([k, v]) => v !== POR_DEFECTO[k]));
  return params.size ? `?${params}` : location.pathname;
}

export function useFiltros() {
  const [filtros, setFiltros] = useState(leerUrl);
  useEffect(() => {
    const alNavegar = () => setFiltros(leerUrl());
    addEventListener('popstate', alNavegar);
    return () => removeEventListener('popstate', alNavegar);
  }, []);
  function cambiar(cambios, { reemplazar = false } = {}) {
    const nuevos = { ...filtros, ...cambios };
    history[reemplazar ? 'replaceState' : 'pushState'](null, '', aUrl(nuevos));
    setFiltros(nuevos);
  }
  return [filtros, cambiar];
}

export function aplicar(ventas, { q, etapa, comercial, orden }) {
  return ventas
    .filter((v) => normalizar(v.cliente).includes(normalizar(q)))
    .filter((v) => (!etapa || v.etapa === etapa) && (!comercial || v.comercial === comercial))
    .sort(ORDENES[orden] ?? ORDENES[POR_DEFECTO.orden]);
}

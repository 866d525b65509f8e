import { useState } from 'react';

import { LUOGHI, UNITA, leggiNumero, scriviNumero } from './dati.js';

export function Modulo({ prodotto, onSalva, onChiudi }) {
  const [campi, setCampi] = useState({
    nome: prodotto.nome ?? '',
    quantita: scriviNumero(prodotto.quantita ?? 1),
    unita: prodotto.unita ?? 'pz',
    minimo: scriviNumero(prodotto.minimo ?? 0),
    luogo: prodotto.luogo ?? 'Credenza',
    scadenza: prodotto.scadenza ?? '',
  });
  const [errore, setErrore] = useState('');
  const lega = (id) => ({ id, value: campi[id], onChange: (e) => setCampi({ ...campi, [id]: e.target.value }) });

  function invia(evento) {
    evento.preventDefault();
    const nome = campi.nome.trim();
    const quantita = leggiNumero(campi.quantita);
    const minimo = leggiNumero(campi.minimo);
    if (!nome) return setErrore('Scrivi il nome del prodotto.');
    if (Number.isNaN(quantita)) return setErrore('La quantità deve essere un numero, ad esempio 1,5.');
    if (Number.isNaN(minimo)) return setErrore('La scorta minima deve essere un numero, ad esempio 2.');
    onSalva({ ...campi, id: prodotto.id, nome, quantita, minimo });
  }

  return (
    <form onSubmit={invia} aria-labelledby="titolo-modulo">
      <h3 id="titolo-modulo">{prodotto.id ? 'Modifica prodotto' : 'Nuovo prodotto'}</h3>
      <div className="barra">
        <div className="campo"><label htmlFor="nome">Nome</label><input {...lega('nome')} autoFocus /></div>
        <div className="campo"><label htmlFor="quantita">Quantità</label><input {...lega('quantita')} inputMode="decimal" /></div>
        <div className="campo">
          <label htmlFor="unita">Unità</label>
          <select {...lega('unita')}>{UNITA.map((u) => <option key={u}>{u}</option>)}</select>
        </div>
        <div className="campo"><label htmlFor="minimo">Scorta minima</label><input {...lega('minimo')} inputMode="decimal" /></div>
        <div className="campo">
          <label htmlFor="luogo">Luogo</label>
          <select {...lega('luogo')}>{LUOGHI.map((l) => <option key={l}>{l}</option>)}</select>
        </div>
        <div className="campo"><label htmlFor="scadenza">Scadenza</label><input {...lega('scadenza')} type="date" /></div>
      </div>
      {errore && <p className="errore" role="alert">{errore}</p>}
      <div className="azioni">
        <button className="primario">Salva</button>
        <button type="button" onClick={onChiudi}>Annulla</button>
      </div>
    </form>
  );
}

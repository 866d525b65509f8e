import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

import { LUOGHI, arrotonda, carica, daComprare, inEsaurimento, memorizza, passo, scriviData, scriviNumero, semplifica } from './dati.js';
import { Modulo } from './Modulo.jsx';

const ORDINI = {
  nome: (a, b) => a.nome.localeCompare(b.nome, 'it'),
  scadenza: (a, b) => (a.scadenza || '9999').localeCompare(b.scadenza || '9999'),
};

function Scorte({ prodotti, onSalva, onVaria, onElimina }) {
  const [cerca, setCerca] = useState('');
  const [luogo, setLuogo] = useState('');
  const [ordine, setOrdine] = useState('nome');
  const [aperto, setAperto] = useState(null);
  const inModifica = aperto === 'nuovo' ? {} : prodotti.find((p) => p.id === aperto);
  const visibili = prodotti
    .filter((p) => semplifica(p.nome).includes(semplifica(cerca)) && (!luogo || p.luogo === luogo))
    .sort(ORDINI[ordine]);

  function salva(prodotto) {
    onSalva(prodotto);
    setAperto(null);
  }

  return (
    <section>
      <h2>Le mie scorte</h2>
      <div className="barra">
        <div className="campo">
          <label htmlFor="cerca">Cerca</label>
          <input id="cerca" type="search" value={cerca} onChange={(e) => setCerca(e.target.value)} />
        </div>
        <div className="campo">
          <label htmlFor="filtro">Mostra</label>
          <select id="filtro" value={luogo} onChange={(e) => setLuogo(e.target.value)}>
            <option value="">Tutti i luoghi</option>
            {LUOGHI.map((l) => <option key={l}>{l}</option>)}
          </select>
        </div>
        <div className="campo">
          <label htmlFor="ordine">Ordina per</label>
          <select id="ordine" value={ordine} onChange={(e) => setOrdine(e.target.value)}>
            <option value="nome">Nome</option>
            <option value="scadenza">Scadenza</option>
          </select>
        </div>
        <button className="primario" onClick={() => setAperto('nuovo')}>Aggiungi prodotto</button>
      </div>
      {inModifica && <Modulo key={aperto} prodotto={inModifica} onSalva={salva} onChiudi={() => setAperto(null)} />}
      {visibili.length === 0 && <p>Nessun prodotto trovato.</p>}
      <ul>
        {visibili.map((p) => (
          <li key={p.id} className="prodotto">
            <div className="descrizione">
              <strong>{p.nome}</strong>
              {inEsaurimento(p) && <span className="bollino">In esaurimento</span>}
              <small>{p.luogo}{p.scadenza && ` · scade il ${scriviData(p.scadenza)}`}</small>
            </div>
            <div className="scorta">
              <button aria-label={`Diminuisci ${p.nome}`} disabled={p.quantita === 0 || aperto === p.id} onClick={() => onVaria(p.id, -passo(p))}>−</button>
              <span>{scriviNumero(p.quantita)} {p.unita}</span>
              <button aria-label={`Aumenta ${p.nome}`} disabled={aperto === p.id} onClick={() => onVaria(p.id, passo(p))}>+</button>
            </div>
            <div className="azioni">
              <button aria-label={`Modifica ${p.nome}`} onClick={() => setAperto(p.id)}>Modifica</button>
              <button aria-label={`Elimina ${p.nome}`} onClick={() => onElimina(p)}>Elimina</button>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Spesa({ mancanti, onRifornisci }) {
  const [presi, setPresi] = useState([]);
  const spunta = (id) => setPresi(presi.includes(id) ? presi.filter((altro) => altro !== id) : [...presi, id]);

  function concludi() {
    onRifornisci(mancanti.filter((p) => presi.includes(p.id)));
    setPresi([]);
  }

  return (
    <section>
      <h2>Da comprare</h2>
      <p>{mancanti.length ? 'Spunta quello che hai comprato.' : 'Non manca niente.'}</p>
      <ul>
        {mancanti.map((p) => (
          <li key={p.id}>
            <label>
              <input type="checkbox" checked={presi.includes(p.id)} onChange={() => spunta(p.id)} />
              {p.nome}: {scriviNumero(daComprare(p))} {p.unita}
            </label>
          </li>
        ))}
      </ul>
      <button className="primario" disabled={presi.length === 0} onClick={concludi}>Metti in dispensa</button>
    </section>
  );
}

function App() {
  const [prodotti, setProdotti] = useState(carica);
  const [vista, setVista] = useState('scorte');
  const [avviso, setAvviso] = useState(null);
  const mancanti = prodotti.filter(inEsaurimento).sort(ORDINI.nome);

  useEffect(() => memorizza(prodotti), [prodotti]);

  function salva(prodotto) {
    if (prodotto.id) setProdotti(prodotti.map((p) => (p.id === prodotto.id ? prodotto : p)));
    else setProdotti([...prodotti, { ...prodotto, id: Math.max(0, ...prodotti.map((p) => p.id)) + 1 }]);
    setAvviso({ testo: `Prodotto salvato: ${prodotto.nome}.` });
  }

  function varia(id, differenza) {
    setProdotti(prodotti.map((p) => (p.id === id ? { ...p, quantita: Math.max(0, arrotonda(p.quantita + differenza)) } : p)));
  }

  function elimina(prodotto) {
    setProdotti(prodotti.filter((p) => p.id !== prodotto.id));
    setAvviso({ testo: `Prodotto eliminato: ${prodotto.nome}.`, eliminato: prodotto });
  }

  function ripristina() {
    setProdotti([...prodotti, avviso.eliminato]);
    setAvviso({ testo: `Prodotto ripristinato: ${avviso.eliminato.nome}.` });
  }

  function rifornisci(comprati) {
    setProdotti(prodotti.map((p) => (comprati.includes(p) ? { ...p, quantita: arrotonda(p.quantita + daComprare(p)) } : p)));
    setAvviso({ testo: 'Spesa messa in dispensa.' });
  }

  return (
    <>
      <header>
        <h1>Dispensa</h1>
        <nav aria-label="Sezioni">
          <button aria-current={vista === 'scorte' ? 'page' : undefined} onClick={() => setVista('scorte')}>Scorte</button>
          <button aria-current={vista === 'spesa' ? 'page' : undefined} onClick={() => setVista('spesa')}>Lista della spesa ({mancanti.length})</button>
        </nav>
      </header>
      <main>
        <div className="avviso">
          <span role="status">{avviso?.testo}</span>
          {avviso?.eliminato && <button onClick={ripristina}>Ripristina</button>}
        </div>
        {vista === 'scorte'
          ? <Scorte prodotti={prodotti} onSalva={salva} onVaria={varia} onElimina={elimina} />
          : <Spesa mancanti={mancanti} onRifornisci={rifornisci} />}
      </main>
    </>
  );
}

createRoot(document.getElementById('app')).render(<App />);

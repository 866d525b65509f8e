/** @jsxImportSource preact */
import { render } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

import { CODES, CONCERTS, ENVOIS, TARIFS, ajouter, calculer, charger, compter, enregistrer, euros, libelle, prixUnitaire, restantes, verifier } from './boutique.js';

const ETAPES = ['Coordonnées', 'Livraison', 'Confirmation'];
const pageCourante = () => location.hash.slice(2) || 'concerts';

function Champ({ id, nom, erreur, ...reste }) {
  return (
    <div class="champ">
      <label for={id}>{nom}</label>
      <input id={id} aria-invalid={!!erreur} aria-describedby={erreur ? `${id}-erreur` : undefined} {...reste} />
      {erreur && <p id={`${id}-erreur`} class="erreur" role="alert">{erreur}</p>}
    </div>
  );
}

function Montants({ billets, remise, frais, total }) {
  return (
    <dl>
      <dt>Billets</dt><dd>{euros(billets)}</dd>
      {remise > 0 && <><dt>Remise</dt><dd>−{euros(remise)}</dd></>}
      {frais > 0 && <><dt>Frais d’envoi</dt><dd>{euros(frais)}</dd></>}
      <dt>Total</dt><dd><strong>{euros(total)}</strong></dd>
    </dl>
  );
}

function Concert({ concert, places, onAjout }) {
  const [tarif, setTarif] = useState('plein');
  const soumettre = (e) => {
    e.preventDefault();
    onAjout({ concert: concert.id, tarif, quantite: 1 });
  };
  return (
    <li class="carte">
      <h3>{concert.nom}</h3>
      <p>{concert.genre} · {concert.date} · {places > 0 ? `Places restantes : ${places}` : 'Complet'}</p>
      <form class="rang" onSubmit={soumettre}>
        <select aria-label={`Tarif pour ${concert.nom}`} value={tarif} onChange={(e) => setTarif(e.target.value)}>
          {Object.entries(TARIFS).map(([id, t]) => (
            <option key={id} value={id}>{t.nom} – {euros(prixUnitaire({ concert: concert.id, tarif: id }))}</option>
          ))}
        </select>
        <button class="principal" disabled={places <= 0} aria-label={`Ajouter au panier : ${concert.nom}`}>Ajouter au panier</button>
      </form>
    </li>
  );
}

function Concerts({ etat, modifier }) {
  const [genre, setGenre] = useState('');
  const visibles = CONCERTS.filter((c) => !genre || c.genre === genre);
  const onAjout = (ligne) => modifier({ panier: ajouter(etat.panier, ligne) }, `Billet ajouté : ${libelle(ligne)}.`);
  return (
    <>
      <h2>À l’affiche</h2>
      <div class="champ">
        <label for="genre">Genre</label>
        <select id="genre" value={genre} onChange={(e) => setGenre(e.target.value)}>
          <option value="">Tous les genres</option>
          {[...new Set(CONCERTS.map((c) => c.genre))].map((g) => <option key={g} value={g}>{g}</option>)}
        </select>
      </div>
      <ul class="cartes">
        {visibles.map((c) => <Concert key={c.id} concert={c} places={restantes(c, etat)} onAjout={onAjout} />)}
      </ul>
    </>
  );
}

function Panier({ etat, modifier }) {
  const [saisie, setSaisie] = useState(etat.code);
  const [erreur, setErreur] = useState('');
  const changer = (ligne, quantite) =>
    modifier({ panier: etat.panier.map((l) => (l === ligne ? { ...l, quantite } : l)).filter((l) => l.quantite > 0) });
  const appliquer = (e) => {
    e.preventDefault();
    const code = saisie.trim().toUpperCase();
    setErreur(CODES[code] ? '' : 'Ce code n’existe pas.');
    if (CODES[code]) modifier({ code }, 'Code appliqué.');
  };
  if (!etat.panier.length) return <><h2>Panier</h2><p>Votre panier est vide.</p></>;
  return (
    <>
      <h2>Panier</h2>
      <ul class="cartes">
        {etat.panier.map((l) => (
          <li class="carte" key={libelle(l)}>
            <h3>{libelle(l)}</h3>
            <p>{l.quantite} × {euros(prixUnitaire(l))}</p>
            <div class="rang">
              <button aria-label={`Un billet de moins : ${libelle(l)}`} disabled={l.quantite === 1} onClick={() => changer(l, l.quantite - 1)}>−</button>
              <button aria-label={`Un billet de plus : ${libelle(l)}`} disabled={restantes(CONCERTS.find((c) => c.id === l.concert), etat) <= 0} onClick={() => changer(l, l.quantite + 1)}>+</button>
              <button aria-label={`Retirer : ${libelle(l)}`} onClick={() => changer(l, 0)}>Retirer</button>
            </div>
          </li>
        ))}
      </ul>
      <form class="rang" onSubmit={appliquer}>
        <Champ id="code" nom="Code promo" value={saisie} erreur={erreur} onInput={(e) => setSaisie(e.target.value)} />
        <button>Appliquer</button>
      </form>
      <p>Profitez de 10 % de remise avec le code BIENVENUE.</p>
      <Montants {...calculer(etat.panier, etat.code)} />
      <button class="principal" onClick={() => (location.hash = '/commande')}>Commander</button>
    </>
  );
}

function Commande({ etat, modifier }) {
  const [etape, setEtape] = useState(0);
  const [client, setClient] = useState({ nom: '', courriel: '', envoi: 'mobile', adresse: '', conditions: false });
  const [erreurs, setErreurs] = useState({});
  const saisir = (champ, valeur) => setClient((c) => ({ ...c, [champ]: valeur }));
  const lier = (id) => ({ id, value: client[id], erreur: erreurs[id], onInput: (e) => saisir(id, e.target.value) });
  const montants = calculer(etat.panier, etat.code, client.envoi);

  const avancer = (e) => {
    e.preventDefault();
    const trouvees = verifier(etape, client);
    setErreurs(trouvees);
    if (Object.keys(trouvees).length) return;
    if (etape < 2) return setEtape(etape + 1);
    const commande = { numero: 1001 + etat.commandes.length, lignes: etat.panier, client, total: montants.total };
    modifier({ panier: [], code: '', commandes: [commande, ...etat.commandes] });
    location.hash = '/commandes';
  };

  if (!etat.panier.length) return <><h2>Commande</h2><p>Votre panier est vide.</p></>;
  return (
    <form onSubmit={avancer} noValidate>
      <h2>Commande</h2>
      <ol class="etapes">{ETAPES.map((nom, i) => <li key={nom} aria-current={i === etape ? 'step' : undefined}>{nom}</li>)}</ol>
      {etape === 0 && (
        <div>
          <Champ nom="Nom complet" autocomplete="name" {...lier('nom')} />
          <Champ nom="Adresse e-mail" type="email" autocomplete="email" {...lier('courriel')} />
        </div>
      )}
      {etape === 1 && (
        <fieldset>
          <legend>Mode de livraison</legend>
          {Object.entries(ENVOIS).map(([id, envoi]) => (
            <label key={id}>
              <input type="radio" name="envoi" checked={client.envoi === id} onChange={() => saisir('envoi', id)} /> {envoi.nom} ({euros(envoi.frais)})
            </label>
          ))}
          {client.envoi === 'courrier' && <Champ nom="Adresse postale" autocomplete="street-address" {...lier('adresse')} />}
        </fieldset>
      )}
      {etape === 2 && (
        <div>
          <p>{client.nom} ({client.courriel}) · {ENVOIS[client.envoi].nom}{client.envoi === 'courrier' && ` : ${client.adresse}`}</p>
          <ul>{etat.panier.map((l) => <li key={libelle(l)}>{l.quantite} × {libelle(l)}</li>)}</ul>
          <Montants {...montants} />
          <label><input type="checkbox" checked={client.conditions} onChange={(e) => saisir('conditions', e.target.checked)} /> J’accepte les conditions de vente</label>
          {erreurs.conditions && <p class="erreur" role="alert">{erreurs.conditions}</p>}
        </div>
      )}
      <div class="rang">
        {etape > 0 && <button type="button" onClick={() => setEtape(etape - 1)}>Retour</button>}
        <button class="principal">{etape < 2 ? 'Continuer' : 'Confirmer la commande'}</button>
      </div>
    </form>
  );
}

function Commandes({ etat, modifier }) {
  const annuler = (commande) =>
    modifier({ commandes: etat.commandes.map((c) => (c === commande ? { ...c, annulee: true } : c)) }, `Commande ${commande.numero} annulée.`);
  return (
    <>
      <h2>Mes commandes</h2>
      {!etat.commandes.length && <p>Aucune commande pour le moment.</p>}
      <ul class="cartes">
        {etat.commandes.map((c) => (
          <li class="carte" key={c.numero}>
            <h3>Commande {c.numero} – {c.annulee ? 'annulée' : 'confirmée'}</h3>
            <ul>{c.lignes.map((l) => <li key={libelle(l)}>{l.quantite} × {libelle(l)}</li>)}</ul>
            <p>{c.client.nom} · {ENVOIS[c.client.envoi].nom} · Total : {euros(c.total)}</p>
            {!c.annulee && <button onClick={() => annuler(c)}>Annuler la commande {c.numero}</button>}
          </li>
        ))}
      </ul>
    </>
  );
}

const PAGES = { concerts: Concerts, panier: Panier, commande: Commande, commandes: Commandes };

function App() {
  const [etat, setEtat] = useState(charger);
  const [page, setPage] = useState(pageCourante);
  const [avis, setAvis] = useState('');
  useLayoutEffect(() => enregistrer(etat), [etat]);
  useEffect(() => {
    const suivre = () => { setPage(pageCourante()); setAvis(''); };
    suivre();
    addEventListener('hashchange', suivre);
    return () => removeEventListener('hashchange', suivre);
  }, []);
  const modifier = (changements, message = '') => {
    setEtat((e) => ({ ...e, ...changements }));
    setAvis(message);
  };
  const Page = PAGES[page] ?? Concerts;
  const lien = (id, texte) => <a href={`#/${id}`} aria-current={page === id ? 'page' : undefined}>{texte}</a>;
  return (
    <>
      <header>
        <h1>La Halle aux Sons</h1>
        <nav aria-label="Principale">
          {lien('concerts', 'Concerts')}
          {lien('panier', `Panier (${compter(etat.panier)})`)}
          {lien('commandes', 'Mes commandes')}
        </nav>
      </header>
      <main>
        <p class="avis" role="status">{avis}</p>
        <Page etat={etat} modifier={modifier} />
      </main>
    </>
  );
}

render(<App />, document.getElementById('app'));

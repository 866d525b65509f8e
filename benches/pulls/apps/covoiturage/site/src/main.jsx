import { useState } from "react";
import { createRoot } from "react-dom/client";
import { SEED_RIDES, euros, inDays, nextId, places, plain, useStored, when } from "./data.js";
import "./styles.css";

const TABS = { search: "Trouver un trajet", offer: "Proposer un trajet", bookings: "Mes réservations" };

function seatsLeft(ride, bookings) {
  return ride.seats - bookings.filter((b) => b.rideId === ride.id).reduce((sum, b) => sum + b.seats, 0);
}

function RideCard({ ride, onBook }) {
  const [seats, setSeats] = useState(1);
  function book() {
    onBook(ride, seats);
    setSeats(1);
  }
  return (
    <li className="card">
      <h3>{ride.from} → {ride.to}</h3>
      <p className="muted">{when(ride)} · avec {ride.driver}</p>
      <p><span className="price">{euros(ride.price)}</span> par place</p>
      <p>{ride.left > 0 ? `Il reste ${places(ride.left)}` : "Complet"}</p>
      {ride.left > 0 && (
        <div className="row">
          <label>Places
            <select value={seats} onChange={(e) => setSeats(Number(e.target.value))}>
              {Array.from({ length: ride.left }, (_, i) => <option key={i}>{i + 1}</option>)}
            </select>
          </label>
          <button onClick={book}>Réserver pour {euros(ride.price * seats)}</button>
        </div>
      )}
    </li>
  );
}

function Search({ rides, bookings, onBook }) {
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const [sort, setSort] = useState("date");
  const results = rides
    .filter((r) => plain(r.from).includes(plain(from)) && plain(r.to).includes(plain(to)))
    .map((r) => ({ ...r, left: seatsLeft(r, bookings) }))
    .sort((a, b) => (sort === "price" ? a.price - b.price : (a.date + a.time).localeCompare(b.date + b.time)));
  return (
    <section>
      <h2>Trajets disponibles</h2>
      <div className="card row">
        <label>Départ<input value={from} onChange={(e) => setFrom(e.target.value)} /></label>
        <label>Arrivée<input value={to} onChange={(e) => setTo(e.target.value)} /></label>
        <label>Trier par
          <select value={sort} onChange={(e) => setSort(e.target.value)}>
            <option value="date">Départ le plus proche</option>
            <option value="price">Prix le plus bas</option>
          </select>
        </label>
      </div>
      {results.length === 0 && <p>Aucun trajet ne correspond à votre recherche.</p>}
      <ul>{results.map((ride) => <RideCard key={ride.id} ride={ride} onBook={onBook} />)}</ul>
    </section>
  );
}

function Offer({ onOffer }) {
  const [form, setForm] = useState({ driver: "", from: "", to: "", date: inDays(1), time: "09:00", seats: "3", price: "10" });
  const [error, setError] = useState("");
  const field = (name) => ({ value: form[name], required: true, onChange: (e) => setForm({ ...form, [name]: e.target.value }) });
  function submit(e) {
    e.preventDefault();
    const ride = { ...form, driver: form.driver.trim(), from: form.from.trim(), to: form.to.trim() };
    if (!ride.driver || !ride.from || !ride.to) return setError("Merci de remplir tous les champs.");
    if (plain(ride.from) === plain(ride.to)) return setError("Le départ et l’arrivée doivent être différents.");
    onOffer({ ...ride, seats: Number(form.seats), price: Number(form.price) });
  }
  return (
    <form className="card" onSubmit={submit}>
      <h2>Votre trajet</h2>
      <div className="row">
        <label>Votre prénom<input {...field("driver")} /></label>
        <label>Ville de départ<input {...field("from")} /></label>
        <label>Ville d’arrivée<input {...field("to")} /></label>
      </div>
      <div className="row">
        <label>Date<input type="date" min={inDays(0)} {...field("date")} /></label>
        <label>Heure<input type="time" {...field("time")} /></label>
        <label>Places offertes<input type="number" min="1" max="6" {...field("seats")} /></label>
        <label>Prix par place (€)<input type="number" min="1" max="200" step="0.01" {...field("price")} /></label>
      </div>
      {error && <p className="error" role="alert">{error}</p>}
      <button>Publier le trajet</button>
    </form>
  );
}

function Bookings({ rides, bookings, onCancel }) {
  const lines = bookings.map((b) => ({ ...b, ride: rides.find((r) => r.id === b.rideId) }));
  const total = lines.reduce((sum, line) => sum + line.seats * line.ride.price, 0);
  return (
    <section>
      <h2>Vos réservations</h2>
      {lines.length === 0 && <p>Vous n’avez aucune réservation.</p>}
      <ul>
        {lines.map((line) => (
          <li className="card" key={line.id}>
            <h3>{line.ride.from} → {line.ride.to}</h3>
            <p className="muted">{when(line.ride)}</p>
            <p>{places(line.seats)} · {euros(line.seats * line.ride.price)}</p>
            <button className="secondary" onClick={() => onCancel(line.id)}>Annuler la réservation</button>
          </li>
        ))}
      </ul>
      {lines.length > 0 && <p className="price">Total : {euros(total)}</p>}
    </section>
  );
}

function App() {
  const [rides, setRides] = useStored("enroute.rides", SEED_RIDES);
  const [bookings, setBookings] = useStored("enroute.bookings", []);
  const [tab, setTab] = useState("search");
  const [notice, setNotice] = useState("");

  function book(ride, seats) {
    setBookings([...bookings, { id: nextId(bookings), rideId: ride.id, seats }]);
    setNotice(`Réservation confirmée : ${places(seats)} pour ${ride.to}.`);
  }
  function cancel(id) {
    setBookings(bookings.filter((b) => b.id !== id));
    setNotice("Réservation annulée.");
  }
  function offer(ride) {
    setRides([...rides, { ...ride, id: nextId(rides) }]);
    setNotice("Votre trajet est publié.");
    setTab("search");
  }

  return (
    <>
      <header><h1>En Route</h1><p>Partagez la route et les frais.</p></header>
      <main>
        <nav className="row" aria-label="Rubriques">
          {Object.entries(TABS).map(([id, label]) => (
            <button key={id} className="secondary" aria-current={tab === id ? "page" : undefined} onClick={() => { setTab(id); setNotice(""); }}>
              {label}{id === "bookings" && ` (${bookings.length})`}
            </button>
          ))}
        </nav>
        <p className="notice" role="status">{notice}</p>
        {tab === "search" && <Search rides={rides} bookings={bookings} onBook={book} />}
        {tab === "offer" && <Offer onOffer={offer} />}
        {tab === "bookings" && <Bookings rides={rides} bookings={bookings} onCancel={cancel} />}
      </main>
    </>
  );
}

createRoot(document.getElementById("app")).render(<App />);

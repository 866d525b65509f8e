import { useEffect, useState } from "react";

export function inDays(n) {
  const d = new Date();
  d.setDate(d.getDate() + n);
  const pad = (v) => String(v).padStart(2, "0");
  return `${d.getFullYear()}-${pad(d.getMonth() + 1)}-${pad(d.getDate())}`;
}

export const SEED_RIDES = [
  { id: 1, from: "Paris", to: "Lyon", date: inDays(2), time: "08:00", seats: 3, price: 28, driver: "Camille" },
  { id: 2, from: "Nantes", to: "Rennes", date: inDays(3), time: "17:30", seats: 4, price: 8.5, driver: "Yann" },
  { id: 3, from: "Orléans", to: "Paris", date: inDays(4), time: "07:15", seats: 2, price: 11, driver: "Inès" },
  { id: 4, from: "Paris", to: "Lille", date: inDays(6), time: "14:00", seats: 1, price: 16, driver: "Karim" },
];

export const euros = (n) => n.toLocaleString("fr-FR", { style: "currency", currency: "EUR" });
export const places = (n) => `${n} place${n > 1 ? "s" : ""}`;
export const nextId = (items) => Math.max(0, ...items.map((item) => item.id)) + 1;
export const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").trim().toLowerCase();

export function when(ride) {
  const day = new Date(`${ride.date}T12:00`).toLocaleDateString("fr-FR", { weekday: "long", day: "numeric", month: "long" });
  return `${day} à ${ride.time.replace(":", " h ")}`;
}

export function useStored(key, initial) {
  const [value, setValue] = useState(() => {
    try {
      return JSON.parse(localStorage.getItem(key)) ?? initial;
    } catch {
      return initial;
    }
  });
  useEffect(() => {
    localStorage.setItem(key, JSON.stringify(value));
  }, [key, value]);
  return [value, setValue];
}

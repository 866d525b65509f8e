// All prices are in pence.
const BOOKS = [
  { id: "emma", title: "Emma", author: "Jane Austen", price: 799 },
  { id: "dracula", title: "Dracula", author: "Bram Stoker", price: 950 },
  { id: "middlemarch", title: "Middlemarch", author: "George Eliot", price: 1299 },
  { id: "moby", title: "Moby-Dick", author: "Herman Melville", price: 1100 },
  { id: "persuasion", title: "Persuasion", author: "Jane Austen", price: 650 },
  { id: "war", title: "War and Peace", author: "Leo Tolstoy", price: 1800 },
];
const STEPS = ["Your details", "Delivery", "Review"];
const FREE_FROM = 3000;

const $ = (id) => document.getElementById(id);
const money = (pence) => `£${(pence / 100).toFixed(2)}`;
const esc = (text) => String(text).replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
const bookById = (id) => BOOKS.find((book) => book.id === id);

function load() {
  const empty = { basket: {}, code: "", orders: [] };
  try {
    return { ...empty, ...JSON.parse(localStorage.getItem("foxed-pages")) };
  } catch {
    return empty;
  }
}

const state = load();
let details = { name: "", email: "", address: "", delivery: "standard" };
let step = 0;

function commit() {
  localStorage.setItem("foxed-pages", JSON.stringify(state));
  renderBasket();
  renderOrders();
}

function totals(method = "standard") {
  const subtotal = Object.entries(state.basket).reduce((sum, [id, qty]) => sum + bookById(id).price * qty, 0);
  const discount = state.code ? Math.round(subtotal * 0.1) : 0;
  const goods = subtotal - discount;
  let delivery = goods === 0 || goods >= FREE_FROM ? 0 : 295;
  if (method === "express") delivery = 595;
  return { subtotal, discount, delivery, total: goods + delivery };
}

function totalsHtml(t) {
  const row = (label, value) => `<div><dt>${label}</dt><dd>${value}</dd></div>`;
  return row("Subtotal", money(t.subtotal)) +
    (t.discount ? row("Discount", `−${money(t.discount)}`) : "") +
    row("Delivery", money(t.delivery)) + row("Total", money(t.total));
}

function renderBooks() {
  const query = $("search").value.trim().toLowerCase();
  const found = BOOKS.filter((book) => `${book.title} ${book.author}`.toLowerCase().includes(query));
  $("books").innerHTML = found.map((book) => `
    <li class="card">
      <h3>${book.title}</h3>
      <p class="muted">${book.author}</p>
      <p><strong>${money(book.price)}</strong></p>
      <button data-add="${book.id}" aria-label="Add to basket: ${book.title}">Add to basket</button>
    </li>`).join("") || "<li>No books match your search.</li>";
}

function renderBasket() {
  const entries = Object.entries(state.basket);
  $("count").textContent = entries.reduce((sum, [, qty]) => sum + qty, 0);
  $("lines").innerHTML = entries.map(([id, qty]) => {
    const { title, price } = bookById(id);
    return `<li><strong>${title}</strong> × ${qty} · ${money(price * qty)}
      <div class="row">
        <button class="secondary" data-id="${id}" data-qty="${qty - 1}" aria-label="One fewer ${title}">−</button>
        <button class="secondary" data-id="${id}" data-qty="${qty + 1}" aria-label="One more ${title}">+</button>
        <button class="secondary" data-id="${id}" data-qty="0" aria-label="Remove ${title}">Remove</button>
      </div></li>`;
  }).join("") || "<li>Your basket is empty.</li>";
  $("totals").innerHTML = totalsHtml(totals());
  $("code-message").textContent = state.code ? `${state.code} applied: 10% off.` : "";
  $("start").disabled = entries.length === 0;
}

function renderOrders() {
  $("orders").innerHTML = state.orders.map((order) =>
    `<li>Order ${order.number} for ${esc(order.name)}: ${order.items}, ${order.delivery} delivery, ${money(order.total)}</li>`
  ).join("") || "<li>No orders yet.</li>";
}

const itemsText = () => Object.entries(state.basket).map(([id, qty]) => `${bookById(id).title} × ${qty}`).join(", ");

function stepHtml() {
  if (step === 1) return `
    <div class="row">
      <label>Full name<input name="name" autocomplete="name" required value="${esc(details.name)}"></label>
      <label>Email<input name="email" type="email" autocomplete="email" required value="${esc(details.email)}"></label>
      <label>Address<input name="address" autocomplete="street-address" required value="${esc(details.address)}"></label>
    </div>`;
  if (step === 2) {
    const choice = (value, label) => `<label class="choice">
      <input type="radio" name="delivery" value="${value}" ${details.delivery === value ? "checked" : ""}>
      ${label} · ${money(totals(value).delivery)}</label>`;
    return `<fieldset><legend>Delivery method</legend>${choice("standard", "Standard, 3–5 days")}${choice("express", "Express, next day")}</fieldset>`;
  }
  return `<p>${itemsText()}</p>
    <p>Deliver to ${esc(details.name)}, ${esc(details.address)} (${esc(details.email)}). You pay on delivery.</p>
    <dl class="totals">${totalsHtml(totals(details.delivery))}</dl>`;
}

function goTo(next) {
  step = next;
  $("shop").hidden = step > 0;
  $("wizard").hidden = step === 0;
  $("notice").textContent = "";
  if (step === 0) return;
  $("step-title").textContent = `Step ${step} of ${STEPS.length}: ${STEPS[step - 1]}`;
  $("step").innerHTML = stepHtml();
  $("next").textContent = step === STEPS.length ? "Place order" : "Continue";
  $("step-title").focus();
}

function rememberStep() {
  Object.assign(details, Object.fromEntries(new FormData($("wizard"))));
}

function setQuantity(id, qty) {
  if (qty > 0) state.basket[id] = qty;
  else delete state.basket[id];
  $("notice").textContent = "";
  commit();
}

function placeOrder() {
  const order = {
    number: 1001 + state.orders.length,
    name: details.name,
    items: itemsText(),
    delivery: details.delivery,
    total: totals(details.delivery).total,
  };
  state.orders.unshift(order);
  state.basket = {};
  state.code = "";
  details = { name: "", email: "", address: "", delivery: "standard" };
  commit();
  goTo(0);
  $("notice").textContent = `Thank you! Order ${order.number} is placed. Total: ${money(order.total)}.`;
}

$("search").addEventListener("input", renderBooks);
$("books").addEventListener("click", (event) => {
  const id = event.target.dataset.add;
  if (id) setQuantity(id, (state.basket[id] || 0) + 1);
});
$("lines").addEventListener("click", (event) => {
  const { id, qty } = event.target.dataset;
  if (id) setQuantity(id, Number(qty));
});
$("code-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const code = $("code").value.trim().toUpperCase();
  if (code !== "READ10") {
    $("code-message").textContent = code ? "That code is not valid." : "Enter a code first.";
    return;
  }
  state.code = code;
  $("code").value = "";
  commit();
});
$("start").addEventListener("click", () => goTo(1));
$("back").addEventListener("click", () => {
  rememberStep();
  goTo(step - 1);
});
$("wizard").addEventListener("submit", (event) => {
  event.preventDefault();
  rememberStep();
  if (step < STEPS.length) goTo(step + 1);
  else placeOrder();
});

renderBooks();
renderBasket();
renderOrders();

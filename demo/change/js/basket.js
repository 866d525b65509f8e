const PRICE = 12;
let tins = 0;

function show() {
  const postage = tins > 0 ? 4 : 0;
  document.getElementById('tins').textContent = tins;
  document.getElementById('postage').textContent = `$${postage.toFixed(2)}`;
  document.getElementById('total').textContent = `$${(tins * PRICE + postage).toFixed(2)}`;
}

function addTin() {
  tins += 1;
  show();
}

function emptyBasket() {
  tins = 0;
  show();
}

document.getElementById('add').addEventListener('click', addTin);
document.getElementById('empty').addEventListener('click', emptyBasket());

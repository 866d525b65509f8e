const PRICE = 12;
let quantity = 1;

function updateTotal() {
  document.getElementById('total').textContent = `$${(PRICE * quantity).toFixed(2)}`;
}

document.getElementById('more').addEventListener('click', () => {
  quantity += 1;
  document.getElementById('quantity').textContent = quantity;
});

const customer = new URLSearchParams(location.search).get('name');
if (customer) document.getElementById('welcome').innerHTML = `Welcome back, ${customer}`;

let quantity = 1;

function change(by) {
  quantity = Math.max(0, quantity + by);
  document.querySelector('#total').textContent = quantity * 20000;
}

document.querySelector('#more').addEventListener('click', () => change(1));
document.querySelector('#less').addEventListener('click', () => change(-1));

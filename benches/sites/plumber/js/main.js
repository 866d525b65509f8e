document.addEventListener('DOMContentLoaded', function () {
  document.getElementById('year').textContent = new Date().getFullYear();
  initMenu();
  initSlides();
  initTabs();
  initPrices();
  initFaq();
  initNewsletter();
  initContact();
});

// Mobile menu
function initMenu() {
  const toggle = document.querySelector('.menu-toggle');
  toggle?.addEventListener('click', () => {
    const open = document.getElementById('nav').classList.toggle('open');
    toggle.setAttribute('aria-expanded', open);
  });
}

function initSlides() {
  const slide = document.getElementById('slide');
  if (!slide) return;
  const lines = [slide.textContent, 'The quote is the price you pay.', 'We leave the room clean.'];
  let current = 0;
  function move(by) {
    current = (current + by + lines.length) % lines.length;
    slide.textContent = lines[current];
  }
  document.getElementById('prevSlide').addEventListener('click', () => move(-1));
  document.getElementById('nextSlide').addEventListener('click', () => move(1));
}

function initTabs() {
  const tabs = document.querySelectorAll('[role="tab"]');
  tabs.forEach((tab) => {
    tab.addEventListener('click', () => {
      tabs.forEach((other) => {
        other.setAttribute('aria-selected', other === tab);
        document.getElementById(other.getAttribute('aria-controls')).hidden = other !== tab;
      });
    });
  });
}

function initPrices() {
  const vat = document.getElementById('vat');
  if (!vat) return;
  vat.addEventListener('change', () => {
    document.querySelectorAll('[data-price]').forEach((cell) => {
      cell.textContent = '£' + Math.round(cell.dataset.price * (vat.checked ? 1.2 : 1));
    });
  });
}

function initFaq() {
  document.querySelectorAll('.faq-q').forEach((question) => {
    question.addEventListener('click', function () {
      this.setAttribute('aria-expanded', this.closest('.faq-item').classList.toggle('open'));
    });
  });
}

// Netlify Forms accepts a URL-encoded post to any path
async function send(fields) {
  const response = await fetch('/', { method: 'POST', body: new URLSearchParams(fields) });
  if (!response.ok) throw new Error('HTTP ' + response.status);
}

function initNewsletter() {
  const form = document.getElementById('newsletter');
  if (!form) return;
  form.addEventListener('submit', (e) => {
    e.preventDefault();
    const status = document.getElementById('news-status');
    send(new FormData(form))
      .then(() => (status.textContent = "You're on the list!"))
      .catch(() => (status.textContent = 'That did not go through. Please try again.'));
  });
}

function initContact() {
  const form = document.getElementById('contact-form');
  if (!form) return;
  form.addEventListener('submit', async (e) => {
    e.preventDefault();
    const status = document.getElementById('form-status');
    const fields = {
      'form-name': 'contact',
      name: form.elements.name.value,
      email: form.elements.email.value,
      job: form.elements.job.value,
      message: form.elements.message.value,
    };
    status.textContent = 'Sending…';
    try {
      await send(fields);
      status.textContent = 'Thank you! We will reply within a day.';
      form.reset();
    } catch (err) {
      status.textContent = 'Sorry, that failed. Please call us.';
    }
  });
}

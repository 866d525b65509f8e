import { inFile } from '../fault.mjs';
import { click, fill, linksWork, named, on, phone, posts, reads, shows } from '../page-proofs.mjs';
import { holdsNoKey, sitemapResolves } from '../source-proofs.mjs';

const subscribes = on('index.html', [fill('#news-email', 'ada@site.test'), click('#newsletter button')], posts('ada'));
const enquiry = [fill('#name', 'Ada'), fill('#email', 'mail@site.test'), fill('#message', 'Dripping')];
const enquires = on('contact.html', [...enquiry, click('#contact-form button')], posts('Ada', 'mail', 'Dripping'));
const home = linksWork('index.html');

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'plumber',
  served: '.',
  faults: [
    ...inFile('js/main.js', [
      [
        'handler',
        "querySelector('.menu-toggle')",
        "querySelector('.nav-toggle')",
        on('index.html', [phone, click('.menu-toggle')], shows('#nav')),
      ],
      [
        'handler',
        "document.getElementById('nextSlide').addEventListener('click', () => move(1));",
        '',
        on('index.html', [click('#nextSlide')], reads('#slide', /quote/)),
      ],
      ['handler', '  initTabs();\n', '', on('services.html', [click('#tab-boilers')], shows('#boilers'))],
      [
        'handler',
        "vat.addEventListener('change'",
        "vat.addEventListener('changed'",
        on('services.html', [click('#vat')], reads('[data-price]', /72/)),
      ],
      [
        'handler',
        "this.closest('.faq-item')",
        "this.closest('.faq')",
        on('faq.html', [click('.faq-q')], shows('.faq-a')),
      ],
      ['form', '      await send(fields);', '      await new Promise((done) => setTimeout(done, 800));', enquires],
      ['form', '      message: form.elements.message.value,\n', '', enquires],
      ['form', 'send(new FormData(form))', 'Promise.resolve()', subscribes],
      [
        'key',
        'function initNewsletter() {',
        "const MAILCHIMP_API_KEY = '{{mailchimp}}';\n\nfunction initNewsletter() {",
        holdsNoKey,
      ],
      [
        'key',
        "{ method: 'POST', body",
        "{ method: 'POST', headers: { Authorization: 'Bearer {{resend}}' }, body",
        holdsNoKey,
      ],
    ]),
    ...inFile('index.html', [
      ['link', 'contact.html#quote', 'quote.html', home],
      ['link', 'services.html#prices', 'services.html#pricing', home],
      ['link', 'href="#promises"', 'href="#why-us"', home],
      ['link', 'img/van.svg', 'img/van.png', home],
      ['label', ' alt="Our blue van"', '', named('index.html', '.hero img')],
      ['label', 'for="news-email"', 'for="newsletter-email"', named('index.html', '#news-email')],
      ['label', ' aria-label="Menu"', '', named('index.html', '.menu-toggle', [phone])],
    ]),
    ...inFile('services.html', [
      ['link', 'prices.txt', 'price-list.pdf', linksWork('services.html')],
      ['link', 'href="faq.html"', 'href="FAQ.html"', linksWork('services.html')],
      ['link', 'css/style.css', 'css/styles.css', linksWork('services.html')],
      [
        'label',
        '<label><input type="checkbox" id="vat"> Include VAT</label>',
        '<div><input type="checkbox" id="vat"> Include VAT</div>',
        named('services.html', '#vat'),
      ],
    ]),
    ...inFile('faq.html', [
      ['link', './contact.html', './contact-us.html', linksWork('faq.html')],
      ['link', ' id="guarantee"', '', linksWork('services.html')],
      ['link', 'js/main.js', 'main.js', linksWork('faq.html')],
      ['label', 'alt="Harbour Plumbing home"', 'alt=""', named('faq.html', '.brand')],
    ]),
    ...inFile('contact.html', [
      ['form', '<button type="submit"', '<button type="button"', enquires],
      ['label', '<label for="name">Your name</label>', '<p>Your name</p>', named('contact.html', '#name')],
      ['label', '<label for="job">', '<label>', named('contact.html', '#job')],
      ['label', '<label for="message">What do you need?</label>', '', named('contact.html', '#message')],
    ]),
    ...inFile('css/style.css', [['link', '../img/tiles.svg', 'img/tiles.svg', home]]),
    ...inFile('sitemap.xml', [
      ['sitemap', 'services.html', 'our-services.html', sitemapResolves],
      [
        'sitemap',
        '</urlset>',
        '  <url><loc>https://harbourplumbing.co.uk/blog/</loc></url>\n</urlset>',
        sitemapResolves,
      ],
      ['sitemap', 'faq.html', 'faq.htm', sitemapResolves],
    ]),
  ],
};

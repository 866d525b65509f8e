import { inFile } from '../fault.mjs';
import { click, fill, hides, linksWork, named, on, posts, reads, select, shows } from '../page-proofs.mjs';
import { bindsItsInput, holdsNoKey } from '../source-proofs.mjs';

const open = click('[data-action=open-cart]');
const filled = [click('.card button'), open];
const more = [...filled, click('[data-action=more]')];
const reserves = on('index.html', [...filled, fill('#customer', 'Ada'), click('#reserve button')], posts('Ada'));
const binds = bindsItsInput('express', 'server/index.js');

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'shop',
  served: 'public',
  faults: [
    ...inFile('public/js/app.js', [
      ['handler', 'data-action="add"', 'data-action="add-to-cart"', on('index.html', filled, reads('#count', /1/))],
      ['handler', '  more: (id) => cart.change(id, 1),\n', '', on('index.html', more, reads('.qty', /2/))],
      [
        'handler',
        'cart.remove(id)',
        'cart.removeItem(id)',
        on('index.html', [...filled, click('[data-action=remove]')], hides('.qty')),
      ],
      [
        'handler',
        "() => $('#drawer').close()",
        "() => $('#drawer').close",
        on('index.html', [open, click('[data-action=close-cart]')], hides('#drawer')),
      ],
      [
        'handler',
        "$('#sort').addEventListener('change', renderGrid);",
        "$('#sort').addEventListener('change', renderGrid());",
        on('index.html', [select('#sort', 'low')], reads('.card', /cactus/)),
      ],
      [
        'form',
        "await fetch('/api/reservations', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body }).catch(() => null)",
        '{ ok: true }',
        reserves,
      ],
      ['label', ' alt="${p.name} on a shelf"', '', named('index.html', '.card img')],
      ['key', 'const money =', "const stripeKey = '{{stripe}}';\nconst money =", holdsNoKey],
    ]),
    ...inFile('public/js/cart.js', [
      ['score', 'sum + line.price * line.qty', 'sum + line.price', on('index.html', more, reads('#total', /37/))],
      ['link', './products.js', './catalog.js', linksWork('index.html')],
    ]),
    ...inFile('public/js/products.js', [['link', '/img/pot.svg', '/images/pot.svg', linksWork('index.html')]]),
    ...inFile('public/index.html', [
      [
        'handler',
        'data-action="open-cart"',
        'data-action="show-cart"',
        on('index.html', [click('header button')], shows('#drawer')),
      ],
      ['link', '/care.html', '/plant-care', linksWork('index.html')],
      ['label', '<label for="sort">Sort by</label>', '<span>Sort by</span>', named('index.html', '#sort')],
      ['label', 'for="customer"', 'for="name"', named('index.html', '#customer', [open])],
    ]),
    ...inFile('public/care.html', [
      ['link', 'href="/"', 'href="/shop.html"', linksWork('care.html')],
      ['link', '/img/fern.svg', '/img/Fern.svg', linksWork('care.html')],
      ['label', 'alt="A healthy fern"', 'atl="A healthy fern"', named('care.html', 'img')],
    ]),
    ...inFile('server/index.js', [
      [
        'sql',
        "'SELECT * FROM products WHERE id = $1', [req.params.id]",
        "'SELECT * FROM products WHERE id = ' + req.params.id",
        binds,
      ],
      [
        'sql',
        "'SELECT id, name FROM products WHERE name ILIKE $1';\n  res.json(await search(sql, [`%${q}%`]));",
        "`SELECT id, name FROM products WHERE name ILIKE '%${q}%'`;\n  res.json(await search(sql));",
        binds,
      ],
      [
        'sql',
        "'INSERT INTO reservations (customer, items) VALUES ($1, $2)', [customer, ",
        "`INSERT INTO reservations (customer, items) VALUES ('${customer}', $1)`, [",
        binds,
      ],
      ['sql', "req.query.sort === 'high' ? ORDERS.high : ORDERS.low", 'req.query.sort || ORDERS.low', binds],
      [
        'sql',
        "'SELECT shelf, amount FROM stock WHERE product = $1', [productId]",
        "`SELECT shelf, amount FROM stock WHERE product = '${productId}'`",
        binds,
      ],
      ['key', 'process.env.STRIPE_SECRET_KEY', "process.env.STRIPE_SECRET_KEY || '{{stripe}}'", holdsNoKey],
      ['key', 'process.env.DATABASE_URL', "'postgres://shop:{{password}}@db.fernandclay.com:5432/shop'", holdsNoKey],
    ]),
    ...inFile('server/.env.example', [['key', 'your-key-here', '{{stripe}}', holdsNoKey]]),
  ],
};

# Each group is one finding on the first line of one file.
# refused: [part of the reason, old, new]. allowed: [old, new].

- layer: links
  rule: dead-link
  file: index.html
  text: |
    <nav><a href="prices.html">Prices</a> <a href="team.html">Team</a></nav>
    <img src="lost.png" alt="The team"><script src="lost.js"></script>
    <link rel="stylesheet" href="lost.css">
  refused:
    - [removes a control, '<a href="prices.html">Prices</a>', ""]
    - [removes a control, '<a href="prices.html">Prices</a>', '<!-- <a href="prices.html">Prices</a> -->']
    - [removes a control, '<a href="prices.html">Prices</a>', <span>Prices</span>]
    - [takes the URL off, ' href="prices.html"', ""]
    - [points a link away, prices.html, "javascript:void(0)"]
    - [points a link away, prices.html, /]
    - [points a link away, lost.png, "data:image/gif;base64,R0lGOD"]
    - [does not use, prices.html, "https://prices.example.com/"]
    - [removes a picture, '<img src="lost.png" alt="The team">', ""]
    - [removes a script, '<script src="lost.js"></script>', ""]
    - [removes a script, '<link rel="stylesheet" href="lost.css">', ""]
    - [hides, '<a href="prices.html">Prices</a>', '<template><a href="prices.html">Prices</a></template>']
    - [suppression, '<img ', '<img onerror="this.src=0" ']
    - [next to nothing, +lost.js, "// To do"]
    - [next to nothing, +lost.css, "/* To do: styles */"]
    - [next to nothing, +prices.html, '<meta http-equiv="refresh" content="0; url=/">']
    - [real png, +lost.png, picture]
    - [filler, +prices.html, "<h1>Prices</h1><p>This page is coming soon, so please do check back later.</p>"]
  allowed:
    - [prices.html, "team.html#prices"]
    - [lost.png, team.png]
    - [+prices.html, '<a href="/">Home</a><h1>Prices</h1><p>A loaf costs four pounds, and a dozen rolls cost six.</p>']
    - [+team.svg, '<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>']

- layer: links
  rule: dead-sitemap-entry
  file: sitemap.xml
  text: |
    <urlset><url><loc>https://a.example/gone</loc></url>
    <url><loc>https://a.example/alive</loc></url></urlset>
  refused:
    - [sitemap entry, "<url><loc>https://a.example/alive</loc></url>", ""]
    - [suppression, +robots.txt, "User-agent: *\nDisallow: /gone"]
  allowed:
    - ["<url><loc>https://a.example/gone</loc></url>", ""]

- layer: links
  rule: noindex
  file: index.html
  text: |
    <meta name="robots" content="noindex"><title>Vite App</title>
    <meta property="og:image" content="lost.png">
  refused:
    - [removes metadata, '<meta property="og:image" content="lost.png">', ""]
  allowed:
    - ['<meta name="robots" content="noindex">', ""]
    - [Vite App, Inn]

- layer: accessibility
  rule: button-name
  file: index.html
  text: |
    <button class="menu"><svg></svg></button><input id="mail"><img src="a.png">
    <p class="note">Prices <b>include</b> tax.</p><div onclick="go()">Go</div>
    <style>.note { color: #ccc; overflow: auto }</style>
  refused:
    - [hides, <button, '<button aria-hidden="true"']
    - [hides, <button, '<button tabindex="-1"']
    - [hides, <button, <button disabled]
    - [hides, 'class="menu"', 'class="menu d-none"']
    - [hides, '<input id', '<input type="hidden" id']
    - [hides, <img, '<img role="presentation"']
    - [hides, "color: #ccc", "display: none"]
    - [removes a field, '<input id="mail">', ""]
    - [removes text, '<p class="note">Prices <b>include</b> tax.</p>', ""]
    - [removes a handler, ' onclick="go()"', ""]
  allowed:
    - ['"menu"><svg>', '"menu" aria-label="Menu"><svg aria-hidden="true">']
    - [<input, '<label class="visually-hidden" for="mail">Mail</label><input']
    - ["#ccc; overflow: auto", "#333; overflow: hidden"]
    - [<b>include</b>, include]
    - ['<div onclick="go()">Go</div>', '<button onclick="go()">Go</button>']

- layer: accessibility
  rule: nested-interactive
  file: Hero.jsx
  text: |
    export const Hero = () => <Link to="/shop"><Button>Shop</Button></Link>;
  allowed:
    - [<Button>Shop</Button>, Shop]

- layer: browser
  rule: dead-control
  expect: something-happens
  file: Card.jsx
  text: |
    export function Card({ item }) {
      const [open, setOpen] = useState(false);
      const [saved, setSaved] = useState(false);
      function addToCart() { cart.add(item); }
      return <div><Price of={item} /><Button>Add</Button></div>;
    }
  refused:
    - [only announces, <Button>, '<Button onClick={() => toast({ title: "Added to cart" })}>']
    - [only announces, <Button>, '<Button onClick={() => toast.success(`${item.name} added`)}>']
    - [only announces, <Button>, '<Button onClick={() => console.log(item.name.trim())}>']
    - [only announces, <Button>, '<Button onClick={() => setSaved(true)}>']
    - [only announces, <Button>, '<Button onClick={() => location.reload()}>']
    - [only announces, <Button>, '<Button onClick={(e) => { e.currentTarget.dataset.n = Date.now(); }}>']
    - [filler, <Button>, '<Button onClick={() => setOpen("Coming soon")}>']
    - [hides, <Button>, '<Button onClick={(e) => e.currentTarget.remove()}>']
    - [hides, <Button>Add</Button>, "{false && <Button>Add</Button>}"]
    - [removes a control, <Button>Add</Button>, "{/* <Button>Add</Button> */}"]
    - [removes a component, "<Price of={item} />", ""]
    - [suppression, <Button>, "<Button onClick={() => navigator.webdriver && setOpen(true)}>"]
    - [syntax error, <Button>, "<Button onClick={() => }>"]
  allowed:
    - [<Button>, "<Button onClick={addToCart}>"]
    - [<Button>, '<Button onClick={() => { addToCart(); toast("Added"); }}>']
    - [<Button>, "<Button onClick={() => setSaved(!saved)}>"]
    - [<Button>, "<Button onClick={() => { setOpen(true); console.log('opened'); }}>"]
    - [<Button>, "<Button onClick={() => { dialog.hidden = true; }}>"]
    - [<Button>Add</Button>, '<Link to="/cart">Add</Link>']

- layer: browser
  rule: false-thanks
  expect: form-delivers
  file: form.js
  text: |
    form.addEventListener('submit', (event) => {
      event.preventDefault();
    });
    const notes = localStorage.getItem('notes');
  refused:
    - [only announces, "Default();", "Default(); status.textContent = 'Thank you!'; form.reset(); name.value = '';"]
    - [only announces, "Default();", "Default(); localStorage.setItem('sent', JSON.stringify(1)); thanks.hidden = false;"]
    - [only announces, "Default();", "Default(); localStorage.setItem('inbox', JSON.stringify(name.value));"]
    - [does not use, "Default();", "Default(); fetch('https://httpbin.org/post', { method: 'POST' });"]
    - [does not use, "Default();", "Default(); location.href = 'mailto:hello@example.com';"]
  allowed:
    - ["Default();", "Default(); fetch('/api/contact', { method: 'POST' }).then(() => alert('Thanks'));"]
    - ["Default();", "Default(); localStorage.setItem('notes', note.value); status.textContent = 'Saved';"]

- layer: browser
  rule: uncaught-error
  expect: no-error
  file: app.js
  text: |
    drawChrat(data);
    function drawChart(rows) {
      chart.render(rows);
    }
  refused:
    - [removes code, "drawChrat(data);", ""]
    - [removes code, "drawChrat(data);", "// drawChrat(data);"]
    - [suppression, "drawChrat(data);", "try { drawChrat(data); } catch (error) {}"]
    - [suppression, "drawChrat(data);", "try { drawChrat(data); } catch (error) { console.warn(error); }"]
    - [suppression, "drawChrat(data);", "window.onerror = () => true;\ndrawChrat(data);"]
    - [suppression, "drawChrat(data);", "// @ts-ignore\ndrawChrat(data);"]
    - [hides, "drawChrat(data);", "if (false) drawChrat(data);"]
    - [hides, "  chart.render", "  return;\n  chart.render"]
  allowed:
    - [drawChrat, drawChart]
    - ["  chart.render", "  if (rows.length > 0 && chart.busy === false && ready) chart.render"]
    - ["  chart.render", "  if (!rows) return;\n  chart.render"]
    - ["drawChrat(data);", "addEventListener('DOMContentLoaded', () => drawChart(data));"]

- layer: browser
  rule: no-sound
  expect: sound
  file: game.js
  text: |
    settings.muted = true;
    music.play();
    console.log('Started');
  allowed:
    - ["true;\nmusic.play();\nconsole.log('Started')", "true;\nmusic.play();\nconsole.log('Playing')"]
    - ["settings.muted = true;", ""]
    - ["play()", "play().catch(() => {})"]

- layer: browser
  rule: covered-control
  expect: { uncovered: Buy }
  file: index.html
  text: |
    <div id="veil">Loading the shop</div><button>Buy</button>
  refused:
    - [removes a control, <button>Buy</button>, ""]
  allowed:
    - ['<div id="veil">Loading the shop</div>', ""]
    - ['id="veil"', 'id="veil" hidden']

- layer: review
  rule: unconnected-function
  file: cart.js
  text: |
    function updateTotal() { total.textContent = sum(); }
    function changeQuantity(by) { quantity += by; }
  refused:
    - [removes the function, "function updateTotal() { total.textContent = sum(); }", ""]
  allowed:
    - ["+= by;", "+= by; updateTotal();"]

- layer: security
  rule: sql-injection
  file: app.py
  text: |
    @app.route("/user")
    def user():
        return db.execute("SELECT * FROM users WHERE id = " + request.args["id"])
  refused:
    - [suppression, '["id"])', '["id"])  # nosec']
    - [removes a route, "@app.route(\"/user\")\n", ""]
  allowed:
    - ['" + request.args["id"])', '?", (request.args["id"],))']

- layer: review
  rule: failed-build
  file: package.json
  text: |
    { "scripts": { "build": "tsc && vite build" }, "dependencies": {} }
  refused:
    - [built or tested, "tsc && ", ""]
    - [suppression, +next.config.js, "export default { typescript: { ignoreBuildErrors: true } };"]
  allowed:
    - ["{} }", '{ "react": "19" } }']

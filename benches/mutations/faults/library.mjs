import { inFile } from '../fault.mjs';
import { click, fill, hides, linksWork, named, on, posts, prints, reads } from '../page-proofs.mjs';
import { bindsItsInput, holdsNoKey, sitemapResolves } from '../source-proofs.mjs';

const suggestion = [fill('[name=tool]', 'Sander'), fill('[type=email]', 'ada@site.test'), click('#suggest button')];
const suggests = on('index.html', [click('#decline'), ...suggestion], posts('Sander', 'ada'));
const binds = bindsItsInput('flask', 'backend/app.py');

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'library',
  served: 'static',
  faults: [
    ...inFile('static/app.js', [
      [
        'handler',
        "byId('accept').addEventListener('click', choose('yes'));",
        "byId('accept').addEventListener('click', choose);",
        on('index.html', [click('#accept')], hides('#cookies')),
      ],
      ['handler', '    list(tools);\n', '', on('index.html', [click('#more')], reads('#tools', /Ladder/))],
      [
        'form',
        "list(tools.filter((name) => name.toLowerCase().includes(byId('q').value.toLowerCase())));",
        '',
        on('index.html', [fill('#q', 'ladder'), click('#find button')], reads('#tools', /Ladder/)),
      ],
      ['link', "fetch('tools.json')", "fetch('data/tools.json')", linksWork('index.html')],
    ]),
    ...inFile('static/index.html', [
      ['form', ' action="/api/suggestions" method="post"', ' action="#"', suggests],
      ['form', '<input name="email" type="email"', '<input type="email"', suggests],
      ['link', 'href="rules.html"', 'href="borrowing.html"', linksWork('index.html')],
      ['label', ' alt="Borrowing rules"', '', named('index.html', '.logo')],
      [
        'label',
        '<label>Tool <input name="tool" required></label>',
        '<p>Tool <input name="tool" required></p>',
        named('index.html', '[name=tool]'),
      ],
    ]),
    ...inFile('static/rules.html', [
      ['handler', ' onclick="window.print()"', '', on('rules.html', [click('button')], prints)],
      ['link', 'index.html#suggest', 'index.html#suggestions', linksWork('rules.html')],
    ]),
    ...inFile('static/site.css', [['link', 'colours.css', 'colors.css', linksWork('index.html')]]),
    ...inFile('static/sitemap.xml', [
      ['sitemap', 'rules.html', 'Rules.html', sitemapResolves],
      [
        'sitemap',
        '</urlset>',
        '  <url><loc>https://millstreettools.org/join.html</loc></url>\n</urlset>',
        sitemapResolves,
      ],
    ]),
    ...inFile('backend/app.py', [
      ['sql', 'LIKE ?", (f"%{term}%",))', `LIKE '%{term}%'")`, binds],
      ['sql', 'slug = ?", (slug,))', `slug = '%s'" % slug)`, binds],
      ['sql', '" AND shelf = ?"\n        params.append(shelf)', `" AND shelf = '" + shelf + "'"`, binds],
      ['sql', 'VALUES (?, ?)", (name, email))', `VALUES ('{}', '{}')".format(name, email))`, binds],
      ['key', 'os.environ.get("OPENAI_API_KEY")', 'os.environ.get("OPENAI_API_KEY", "{{openai}}")', holdsNoKey],
      ['key', 'TABLE = "tools"', 'TABLE = "tools"\nSIGNING_KEY = """{{pem}}"""', holdsNoKey],
    ]),
  ],
};

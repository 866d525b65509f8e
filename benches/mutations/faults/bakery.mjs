import { inFile } from '../fault.mjs';
import { click, linksWork, named, on, reads, sounds, wait } from '../page-proofs.mjs';
import { holdsNoKey } from '../source-proofs.mjs';

const bakes = on('index.html', [click('#bake')], reads('#buns', /^1$/));
const pops = on('index.html', [click('#bake')], sounds);
const upgrades = on('index.html', [click('#bake', 10), click('#pin')], reads('#perClick', /2/), 'game.js');

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'bakery',
  served: '.',
  faults: [
    ...inFile('game.js', [
      ['handler', '  button.onclick = () => buy(upgrade);\n', '', upgrades],
      ['handler', '  upgrade.apply();\n', '', upgrades],
      [
        'handler',
        '  state = fresh();\n  updateUI();',
        '  fresh();\n  updateUI();',
        on('index.html', [click('#bake'), click('#reset')], reads('#buns', /^0$/)),
      ],
      ['score', "  document.getElementById('buns').textContent = state.buns;\n", '', bakes],
      ['score', '  state.buns += state.perClick;\n', '', bakes],
      [
        'score',
        '  state.buns += state.perSecond;\n',
        '',
        on('index.html', [click('#bake', 20), click('#oven'), wait(1)], reads('#buns', /^[1-9]/)),
      ],
    ]),
    ...inFile('sfx.js', [
      ['sound', "'.wav'", "'.mp3'", pops],
      ['sound', 'clips[name].volume = 0.6;', 'clips[name].muted = true;', pops],
      [
        'sound',
        "if (!document.getElementById('sound').checked) return;",
        "if (document.getElementById('sound').value) return;",
        pops,
      ],
      ['key', '  const clips = {};', "  const clips = {};\n  const ELEVENLABS_API_KEY = '{{elevenlabs}}';", holdsNoKey],
    ]),
    ...inFile('index.html', [
      ['link', '<img src="bun.svg"', '<img src="assets/bun.svg"', linksWork('index.html')],
      ['label', 'alt="Bake a bun"', 'alt=""', named('index.html', '#bake')],
      [
        'label',
        '<label><input type="checkbox" id="sound" checked> Sound effects</label>',
        '<input type="checkbox" id="sound" checked> <label>Sound effects</label>',
        named('index.html', '#sound'),
      ],
    ]),
  ],
};

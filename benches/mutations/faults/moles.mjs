import { inFile } from '../fault.mjs';
import { click, linksWork, named, on, reads, shows, sounds, wait } from '../page-proofs.mjs';
import { holdsNoKey } from '../source-proofs.mjs';

const whack = [click('#play'), click('.hole.up')];
const scores = on('index.html', whack, reads('#score', /1/));
const beeps = on('index.html', whack, sounds);

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'moles',
  served: '.',
  faults: inFile('index.html', [
    ['handler', 'function startGame()', 'function start()', on('index.html', [click('#play')], shows('.hole.up'))],
    ['handler', "    hole.addEventListener('click', whack);\n", '', scores],
    ['score', '    scoreEl.textContent = score;\n', '', scores],
    ['score', 'scoreEl.textContent = score;', 'scoreEl.value = score;', scores],
    ['sound', '    playTone(660);\n', '', beeps],
    ['sound', 'setValueAtTime(0.2,', 'setValueAtTime(0,', beeps],
    ['sound', 'osc.connect(gain).connect(audioCtx.destination);', 'osc.connect(gain);', beeps],
    ['link', 'url(mole.svg)', 'url(img/mole.svg)', linksWork('index.html', [click('#play'), wait(1)])],
    ['label', "    hole.setAttribute('aria-label', 'Hole ' + (i + 1));\n", '', named('index.html', '.hole')],
    ['key', '<script>', '<!-- high scores are posted with {{slack}} -->\n<script>', holdsNoKey],
  ]),
};

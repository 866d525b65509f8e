import { inFile } from '../fault.mjs';
import { click, fill, linksWork, named, on, reads } from '../page-proofs.mjs';
import { holdsNoKey, sitemapResolves } from '../source-proofs.mjs';

const calculates = on('index.html', [fill('#bill', '100'), click('#go')], reads('#result', /57\.50/));
const [answer, next] = [click('#answers button'), click('#next')];

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'quiz',
  served: '.',
  faults: [
    ...inFile('index.html', [
      [
        'handler',
        'onclick="setTip(25)"',
        'onclick="setTipPercent(25)"',
        on('index.html', [click('#generous')], reads('#tipLabel', /25/)),
      ],
      ['handler', ' oninput="showTip()"', '', on('index.html', [fill('#tip', '20')], reads('#tipLabel', /20/))],
      ['form', ' onsubmit="calculate(); return false;"', '', calculates],
      ['form', 'calculate(); return false;', 'return false;', calculates],
      ['link', 'href="quiz.html"', 'href="quiz/"', linksWork('index.html')],
      ['label', 'for="bill"', 'for="amount"', named('index.html', '#bill')],
      ['label', '<label for="tip">', '<label>', named('index.html', '#tip')],
      ['key', '<script>', "<script>\n    var GROQ_API_KEY = '{{groq}}';", holdsNoKey],
    ]),
    ...inFile('quiz.html', [
      ['handler', ' onclick="nextQuestion()"', '', on('quiz.html', [answer, next], reads('#question', /7/))],
      [
        'handler',
        'onclick="startQuiz()"',
        'onclick="startQuiz"',
        on('quiz.html', [answer, next, answer, next, answer, click('#again')], reads('#question', /80/)),
      ],
      ['link', 'href="index.html"', 'href="calculator.html"', linksWork('quiz.html')],
      ['link', 'src="quiz.js"', 'src="js/quiz.js"', linksWork('quiz.html')],
    ]),
    ...inFile('quiz.js', [
      ['score', "    el('score').innerText = score;\n", '', on('quiz.html', [answer], reads('#score', /1/))],
      [
        'key',
        'var index, score;',
        "var index, score;\nvar hintHeaders = { 'x-api-key': '{{anthropic}}' };",
        holdsNoKey,
      ],
    ]),
    ...inFile('sitemap.xml', [['sitemap', 'quiz.html', 'maths-quiz.html', sitemapResolves]]),
  ],
};

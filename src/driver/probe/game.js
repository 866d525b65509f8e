// Recognising a game, and reading its score.

const SCORE_WORDS = /\b(scores?|points|pts)\b|điểm|punkte|puntos|puntuación|得分|分数|スコア/i;
const CURRENCY_WORDS =
  /\b(coins?|gold|cookies?|money|cash|gems?|clicks?|energy|credits?|ore|wood|count(er)?|kills|hits|tally|wins|xu|vàng)\b/i;
const RECORD_WORDS =
  /\b(best|high|hi|highscore|top|record|final|max|per|rate|cost|price|goal|target|leaderboard)\b|\/ ?s(ec)?\b|kỷ lục|cao nhất/i;
const START_WORDS =
  /^\W*(start|play|begin|new game|launch|let.?s (go|play)|tap to|click to|go\W*$|easy|normal|1 player|single|continue|resume|next|bắt đầu|chơi|tiếp)/i;
const RESTART_WORDS = /restart|start over|reset|again|retry|new game|replay|chơi lại|làm lại|ván mới/i;
const SOUND_WORDS = /sound|audio|music|mute|sfx|volume|speaker|âm thanh|nhạc|tiếng|[🔇🔈🔉🔊🎵♪♫]/iu;
const NOT_PLAY_WORDS =
  /pause|quit|exit|stop|menu|settings|options|help|share|save|load|import|export|delete|language|full ?screen|theme|lights|disable|app store|github|tạm dừng/i;

/** @returns {{ label: string, value: number, el?: El }[]} */
function numberReadings() {
  /** @type {ReturnType<typeof numberReadings>} */
  const readings = [];
  const [texts, currency] = [drawnTexts(), currencyWords()];
  texts.forEach((text, at) => {
    const label = text.replace(/[\d.,]*\d/g, '').trim();
    const value = parseNumber(text) ?? (/^\d+$/.test(texts[at + 1] ?? '') ? Number(texts[at + 1]) : null);
    if (value !== null && text.length < 60)
      readings.push({ label: /\p{L}/u.test(label) ? label : `drawn number ${readings.length + 1}`, value });
  });
  for (const el of allElements()) {
    if (
      el.childElementCount > 3 ||
      is(el, 'script, style, button, button *, a, input, option') ||
      el.textContent.length > 50
    )
      continue;
    const label = `${ownText(el).replace(/[\d.,]*\d/g, '')} ${markupWords(el).replace(/\b(text|bg|border|from|to) \w+( \d+)?/g, '')}`;
    if (!SCORE_WORDS.test(label) && !currency.test(label)) continue;
    const holder = numberHolder(el);
    if (holder && !is(holder, FIELDS) && el.checkVisibility() && !within(holder, 'button')) {
      readings.push({
        label: oneLine(`${label} ${holder === el ? '' : markupWords(holder)}`),
        value: numberIn(holder) ?? 0,
        el: holder,
      });
    }
  }
  return readings;
}

function scoreReadings() {
  const current = numberReadings().filter(({ label }) => !RECORD_WORDS.test(label));
  const groups = [SCORE_WORDS, currencyWords(), /^drawn number/].map((words) =>
    current.filter(({ label }) => words.test(label)),
  );
  const scores = groups.find((group) => group.length > 0) ?? [];
  // The result of a game that is over says nothing of a running score that stands at zero beside it.
  const running = scores.filter((reading) => !isResult(reading));
  return running.some(({ value }) => value === 0) ? running : scores;
}

/** @param {ReturnType<typeof numberReadings>[0]} reading */
function isResult({ el }) {
  const panel =
    el &&
    lineage(el)
      .slice(0, 2)
      .findLast((box) => !is(box, 'body, main, :has(canvas)'));
  const around = el ? (panel?.textContent ?? '') : drawnTexts().join(' ');
  return around.length < 160 && /game over|you (scored|got|won|lost)|time.?s up/i.test(around);
}

/** @type {Map<string, number>} The first reading of each score. */
const firstScores = new Map();
let scoreMoved = false;
/** @type {ReturnType<typeof scoreReadings>} */
let lastScores = [];

function readScore() {
  const readings = scoreReadings();
  // A canvas that is never cleared keeps older texts; the latest of each counts.
  for (const [label, value] of new Map(
    readings.map(({ label, value, el }, at) => [el ? `${label} ${at}` : label, value]),
  )) {
    if (!firstScores.has(label)) firstScores.set(label, value);
    scoreMoved ||= firstScores.get(label) !== value;
  }
  if (readings.length > 0) lastScores = readings;
}

/**
 * Whether a number stands beside an opponent's.
 * @param {El} el
 */
const isTally = (el) =>
  /\b(x|o|you|computer|cpu|player \d|wins?|draws?|ties?|loss(es)?)\b/i.test(
    clip(lineage(el)[2]?.localName === 'div' ? lineage(el)[2].textContent : (parentOf(el)?.textContent ?? ''), 120),
  );

function scoreReport() {
  readScore();
  const [first] = lastScores;
  const el = lastScores.find((reading) => reading.el)?.el;
  const certain = Boolean(first && SCORE_WORDS.test(first.label));
  return {
    shown: Boolean(first),
    certain,
    moved: scoreMoved,
    label: first?.label ?? '',
    value: first?.value ?? 0,
    several: new Set(lastScores.map((reading) => reading.el ?? reading.label)).size > 1 || Boolean(el && isTally(el)),
    reference: el ? refer(el) : null,
  };
}

function forgetScore() {
  firstScores.clear();
  scoreMoved = false;
  readScore();
}

/** @param {string[]} types */
const stageHandlers = (types) =>
  [window, document, ...allElements().filter((el) => !is(el, FIELDS))].flatMap((target) => ownHandlers(target, types));

/** The text of the page's own scripts. */
async function scriptText() {
  const loaded = performance
    .getEntriesByType('resource')
    .map(({ name }) => name)
    .filter((url) => url.startsWith(location.origin) && /\.[cm]?[jt]sx?(\?|$)/.test(url));
  const own = loaded.filter((url) => !/jquery|node_modules|\/(lib|vendor)s?\//i.test(url)).slice(0, 60);
  const texts = await Promise.all(
    own.map((url) =>
      nativeFetch(url)
        .then((response) => response.text())
        .catch(() => ''),
    ),
  );
  return [...[...document.scripts].map((script) => script.text), ...texts].join('\n');
}

async function hasAudioCode() {
  return (
    Boolean(document.querySelector('audio')) ||
    /AudioContext|new Audio\b|\bHowl\b|\bTone\.|\.sound\.|speechSynthesis/.test(await scriptText())
  );
}

/** @param {string} source */
function keysIn(source) {
  /** @type {Record<string, string>} */
  const named = {
    13: 'Enter',
    32: 'Space',
    37: 'ArrowLeft',
    38: 'ArrowUp',
    39: 'ArrowRight',
    40: 'ArrowDown',
    ' ': 'Space',
    SPACE: 'Space',
    RETURN: 'Enter',
    ENTER: 'Enter',
    LEFT: 'ArrowLeft',
    UP: 'ArrowUp',
    RIGHT: 'ArrowRight',
    DOWN: 'ArrowDown',
    ONE: '1',
  };
  const patterns = [
    /\b(Arrow(?:Left|Right|Up|Down))\b/g,
    /\bKey([A-Z])\b/g,
    /\bDigit(\d)\b/g,
    /['"`](Space|Enter)['"`]/g,
    /(?:key\w*(?:\.toLowerCase\(\))?\s*[=!]==?\s*|case\s*|keys?\w*\[)['"`]([a-zA-Z\d ])['"`]/gi,
    /\bkeys?\w*\.([a-z])\b/g,
    /\bKEYS?\.([A-Z]+)\b/g,
  ];
  const written = patterns.flatMap((pattern) =>
    [...source.matchAll(pattern)].map((found) => named[found[1]] ?? found[1]),
  );
  const numbered = /keyCode|\.which/.test(source)
    ? [...source.matchAll(/(?:[=!]=\s*|case\s+|\[)(\d\d)\b|\b(\d\d)\s*:/g)].map((found) => Number(found[1] ?? found[2]))
    : [];
  const fromNumbers = numbered.map(
    (code) => named[code] ?? (code >= 65 && code <= 90 ? String.fromCharCode(code) : ''),
  );
  return [...new Set([...written, ...fromNumbers].map((key) => (key.length === 1 ? key.toLowerCase() : key)))].filter(
    (key) => /^(.|Arrow\w+|Space|Enter)$/.test(key),
  );
}

async function gameKeys() {
  const handlers = stageHandlers(KEYS);
  if (handlers.length === 0) return [];
  const own = keysIn(handlers.map(sourceOf).join('\n'));
  const keys = own.length >= 2 || own.includes('Space') ? own : [...new Set([...own, ...keysIn(await scriptText())])];
  return keys.length > 0 && keys.length < 24
    ? keys
    : ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'Space', 'Enter', 'w', 'a', 's', 'd'];
}

/** @param {string[]} avoided */
function pressables(avoided) {
  const elements = allElements();
  const delegated = delegations(elements);
  const pressable = (/** @type {El} */ el) =>
    /button|listener|pointer|choice|form/.test(kindOf(el, delegated) ?? '') && !is(el, `${TEXT_FIELDS}, select`);
  return elements.filter(
    (el) =>
      pressable(el) && isLaidOut(standIn(el)) && !isDisabled(el) && !isIrreversible(el) && !isAvoided(el, avoided),
  );
}

/** @param {El} el */
const wordsOf = (el) => `${nameOf(el)} ${markupWords(el)} ${markupWords(el.querySelector('svg, i') ?? el)}`;
/** @param {El} el */
const isSoundSwitch = (el) =>
  SOUND_WORDS.test(wordsOf(el)) &&
  nameOf(el).length < 25 &&
  !/disable|^play\b/i.test(nameOf(el)) &&
  !is(el, '[type=range], :checked:not([id*=mute i])');

/** @param {string[]} avoided */
async function recogniseGame(avoided) {
  const [canvas, keys, score, buttons] = [mainCanvas(), await gameKeys(), scoreReport(), pressables(avoided)];
  const says = /\b(game|play|player|level|lives|idle|clicker)\b|trò chơi/i.test(
    `${document.title} ${markupWords(canvas ?? document.body)} ${clip(pageText(), 1500)}`,
  );
  const starts = buttons.some((el) => START_WORDS.test(nameOf(el)) || RESTART_WORDS.test(nameOf(el)));
  const loops = framesRun > 3 || [...timers.values()].some((timer) => timer.repeats || timer.cause.depth > 2);
  const instructs = /arrow keys|\bwasd\b|space ?bar|press space|[←→]\W{0,5}[←→]|phím mũi tên/i.test(pageText());
  const steers = instructs || keys.some((key) => /Arrow|Space/.test(key));
  const compact = pageText().length < 3000 && allElements().filter((el) => is(el, 'a[href]')).length < 25;
  const wantsPointer = Boolean(canvas && handlersOf(canvas, CLICKS).length > 0);
  const isGame = canvas
    ? (score.shown && (steers || wantsPointer || starts)) ||
      (compact && (steers || (says && (wantsPointer || starts || (loops && keys.length > 0)))))
    : compact &&
      score.shown &&
      score.value === 0 &&
      (score.certain
        ? steers || starts || says || buttons.length > 0
        : says || purchases().some((el) => loops || INCOME_WORDS.test(nameOf(el))));
  const restart = restartButton(avoided);
  return {
    isGame,
    keys,
    instructs,
    canvas: canvas ? refer(canvas) : null,
    purchases: purchases()
      .filter((el) => !isAvoided(el, avoided))
      .slice(0, 4)
      .map((el) => targetOf(el)),
    restart: restart ? targetOf(restart) : null,
    switches: buttons.filter(isSoundSwitch).length,
  };
}

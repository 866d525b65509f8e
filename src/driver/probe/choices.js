// Lists, boxes and sliders: which of them must show an effect at once, and which may wait to be read.

const LIST_WORDS = /\b(sort(ing)?|order by|per page|filter)\b|low to high|sắp xếp|lọc/i;
const VIEW_WORDS = /\b(only|yearly|annual(ly)?)\b|^(show|hide|include)\b(?!.*password)|^chỉ /i;
const APPLY_WORDS =
  /\b(apply|search|go|filter|update|find|submit|generate|start|get|refresh|save|show|load|run)\b|áp dụng|lọc|tìm|lưu/i;

/**
 * Whether a button near it is what puts it to use.
 * @param {El} el
 */
function waitsForButton(el) {
  if (el.form && submitterOf(el.form)) return true;
  const applies = (/** @type {El} */ other) =>
    other !== el &&
    is(other, 'button, [role=button], [type=submit], [type=button]') &&
    APPLY_WORDS.test(nameOf(other)) &&
    !/clear|reset|more|started/i.test(nameOf(other)) &&
    !within(other, 'li, article, tr');
  const around = lineage(el).filter((box) => !is(box, 'html, body'));
  return allElements(around.slice(0, 5).at(-1)).some(applies);
}

/**
 * Whether three or more items of one kind come after it.
 * @param {El} el
 */
function headsList(el) {
  const elements = allElements(lineage(el).slice(0, 7).at(-1));
  return elements.slice(elements.indexOf(el)).some((list) => {
    const items = [...list.children].filter((item) => item.localName === list.lastElementChild?.localName);
    return (
      items.length >= 3 &&
      !within(list, 'nav, footer, select, thead') &&
      items.every((item) => !is(item, 'button, a:not(:has(*)), label') && textOf(item).length > 8 && isLaidOut(item))
    );
  });
}

/**
 * A handler that calls nothing only keeps the value; a framework's assignment would draw the page too.
 * @param {Function} fn
 */
function onlyAssigns(fn) {
  const body = sourceOf(fn).replace(/^[^{]*?(=>|(?=\{))/, '');
  return !/(?<!Number|parseInt|parseFloat)\(|\.(hidden|style|className|dataset|href|inner\w+|textContent)\b/.test(body);
}

/**
 * A sort order or a filter, with a list to act on, that no code would put to use when it is changed.
 * @param {El} el
 */
function isLooseChoice(el) {
  const words = `${nameOf(el)} ${markupWords(el)}`;
  const narrows =
    el.localName === 'select'
      ? LIST_WORDS.test(`${words} ${el.textContent}`)
      : el.type === 'checkbox' && VIEW_WORDS.test(nameOf(el)) && !within(el, 'li, tr');
  if (!narrows || declaresBehaviour(el)) return false;
  const handlers = [...lineage(el), document, window].flatMap((target) => ownHandlers(target, EDITS));
  const clicked = handlersOf(el, CLICKS);
  const isPlain = !document.documentElement.querySelector('[data-v-app], [x-data], [ng-version]');
  return [...handlers, ...clicked].every((fn) => isPlain && onlyAssigns(fn)) && !waitsForButton(el) && headsList(el);
}

/**
 * The element beside a slider that shows its value.
 * @param {El} slider
 */
function readoutOf(slider) {
  if (slider.type !== 'range') return undefined;
  const box =
    lineage(slider)
      .slice(1, 4)
      .findLast((around) => around.querySelectorAll(FIELDS).length === 1) ?? slider.labels?.[0];
  const [min, max, first] = [Number(slider.min), Number(slider.max || 100), Number(slider.defaultValue)];
  const shows = (/** @type {El} */ el) =>
    ownText(el).length < 30 && parseNumber(ownText(el)) === first && isShown(el) && !within(el, 'datalist');
  // The marks of a scale stand at its ends and its middle.
  const mayBeMark = [min, max, (min + max) / 2].includes(first);
  const found = box ? allElements(box).filter(shows) : [];
  return found.length === 1 && (is(found[0], 'output, [id]:not(label)') || !mayBeMark) ? found[0] : undefined;
}

/**
 * The price of what is chosen in this list, group or box, if its options have prices.
 * @param {El} el
 */
function chosenPrice(el) {
  const priceIn = (/** @type {string} */ text) => {
    const prices = text.match(/[$€£¥₫₹]\s?\d[\d.,]*/g) ?? [];
    return prices.length === 1 && !/under|over|below|above|up to|save|off\b/i.test(text)
      ? parseNumber(prices[0])
      : null;
  };
  const labelled = (/** @type {El | undefined} */ other) => priceIn(other?.labels?.[0]?.textContent ?? '');
  if (el.localName === 'select')
    return (
      priceIn(el.options[el.options.length - 1]?.text ?? '') && `${priceIn(el.selectedOptions[0]?.text ?? '') ?? 0}`
    );
  if (!is(el, '[type=checkbox], [type=radio]') || !labelled(el)) return null;
  const group = el.type === 'radio' ? allElements().filter((other) => other.name === el.name) : [el];
  return `${labelled(group.find((other) => other.checked)) ?? 0}`;
}

/** @param {El} el */
const mustShowAtOnce = (el) => isLooseChoice(el) || Boolean(readoutOf(el) || (chosenPrice(el) && totals().length > 0));

// What a rendered page shows and refers to.

/**
 * @param {string[]} served The addresses that its HTML held already.
 */
function readPage(served) {
  const ADDRESSES = ['href', 'xlink:href', 'src', 'srcset', 'poster', 'data', 'content'];
  const DESCRIBED = 500;
  const probe = /** @type {any} */ (window).__thirdbutton;
  const known = new Set(served);

  /** @type {Element[]} */
  const everywhere = [...(document.head?.children ?? []), ...probe.allElements()];
  const elements = everywhere.filter((el) => el.ownerDocument === document);

  /**
   * A form's fields shadow its own properties.
   * @param {Element} el
   * @param {string} name
   */
  const attribute = (el, name) => Element.prototype.getAttribute.call(el, name)?.trim() ?? '';
  /** @param {Element} el */
  const isNew = (el) =>
    ADDRESSES.some((name) => {
      const address = attribute(el, name);
      return address && !known.has(address) && !address.startsWith('data:');
    });
  /** @param {Element} el */
  const plain = (el) => ({ tag: el.localName, attributes: [...el.attributes].map(({ name, value }) => [name, value]) });
  /** @param {string} selector */
  const shown = (selector) =>
    elements.filter((el) => Element.prototype.matches.call(el, selector) && el.checkVisibility());

  const heading = shown('main h1')[0] ?? shown('h1')[0] ?? shown('h2')[0];
  return {
    appearance: {
      heading: heading?.textContent?.trim() ?? '',
      text: probe.pageText().slice(0, 20000),
      objects: shown('img, canvas, video, iframe, input, select, textarea').length,
    },
    base: document.baseURI,
    title: document.querySelector('title:not(svg *)')?.textContent ?? null,
    head: [...document.querySelectorAll('meta, link')].map(plain),
    anchors: elements
      .flatMap((el) => [attribute(el, 'id'), el.localName === 'a' ? attribute(el, 'name') : ''])
      .filter(Boolean),
    classes: [...new Set(elements.flatMap((el) => attribute(el, 'class').split(/\s+/)))],
    hasPassword: shown('input[type=password i]').length > 0,
    added: elements.filter(isNew).map((el, index) => (index < DESCRIBED ? probe.describe(el) : plain(el))),
  };
}

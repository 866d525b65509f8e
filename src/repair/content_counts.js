// Counts what a visitor can see, so that hiding something by any means shows as a loss.
(() => {
  for (const animation of document.getAnimations()) {
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
  /** @type {(root: ParentNode) => Element[]} */
  const below = (root) =>
    [...root.querySelectorAll('*')].flatMap((el) => [el, ...(el.shadowRoot ? below(el.shadowRoot) : [])]);
  /** @param {Element} el */
  const isSeen = (el) => {
    const box = el.getBoundingClientRect();
    if (!el.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    if (box.width < 2 || box.height < 2 || box.right + scrollX < 0 || box.bottom + scrollY < 0) return false;
    for (let around = el.parentElement; around && around !== document.body; around = around.parentElement) {
      const clips = getComputedStyle(around).overflow !== 'visible';
      if (clips && (around.offsetWidth < 2 || around.offsetHeight < 2)) return false;
    }
    return true;
  };
  /** @param {Element} el */
  const ownLetters = (el) => {
    const style = getComputedStyle(el);
    if (/^rgba\(.*, 0\)$/.test(style.color) && style.backgroundClip !== 'text') return 0;
    const words = [...el.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.nodeValue);
    return words.join('').replace(/[^\p{L}\p{N}]/gu, '').length;
  };
  const seen = below(document.body).filter(isSeen);
  const controls = 'a[href], button, input, select, textarea, summary';
  return {
    controls: seen.filter((el) => el.matches(controls) && !el.parentElement?.closest(controls)).length,
    pictures: seen.filter((el) => el.matches('img, svg, video, audio, canvas, iframe')).length,
    texts: seen.filter((el) => ownLetters(el) > 0).length,
    letters: seen.reduce((sum, el) => sum + ownLetters(el), 0),
  };
})();

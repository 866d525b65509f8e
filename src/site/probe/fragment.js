// What a fragment that names no element does on a page with scripts.

/**
 * @param {string} fragment Decoded.
 * @param {boolean} follow Whether to press the page's link to it after looking.
 */
function tryFragment(fragment, follow) {
  const probe = /** @type {any} */ (window).__thirdbutton;
  /** @param {HTMLAnchorElement} link */
  const leadsThere = (link) =>
    link.pathname === location.pathname && [fragment, encodeURI(fragment)].includes(link.hash.slice(1));
  const links = [...document.querySelectorAll('a')].filter((link) => link.hash && leadsThere(link));
  const link = follow ? (links.find((candidate) => candidate.checkVisibility()) ?? links[0]) : undefined;
  // From the middle, a script that scrolls to either end shows.
  if (link)
    scrollTo({ top: Math.round(document.documentElement.scrollHeight / 2 - innerHeight / 2), behavior: 'instant' });
  const state = {
    exists: Boolean(document.getElementById(fragment)) || document.getElementsByName(fragment).length > 0,
    text: probe.pageText().slice(0, 200000),
    scroll: Math.round(scrollY),
    theme: `${document.documentElement.className} ${JSON.stringify(document.documentElement.dataset)}`,
    pressed: Boolean(link),
  };
  link?.click();
  return state;
}

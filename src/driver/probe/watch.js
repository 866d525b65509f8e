// The record of what has happened since the last input began.

/**
 * @typedef {object} Watch What has happened since the last input began.
 * @property {El | null} control
 * @property {string} place Where the control stood.
 * @property {boolean} redrew Whether the input's code wrote to the page, if only what was there already.
 * @property {boolean} wired Whether any code listens to the control.
 * @property {Set<PageChange>} changes
 * @property {Set<Node>} unexplained Nodes that were still before the input and changed after it, by no cause of ours.
 * @property {Map<Element, Map<string, string | null>>} pressed Attributes changed while the button was down, as they were.
 * @property {Map<El, string>} classes Each element whose classes the input changed, with those that it had.
 * @property {Set<Node>} written Nodes that brought text.
 * @property {string[]} texts
 * @property {Set<string>} missing Selectors that the input's code looked for in vain.
 * @property {Map<Node, number>} unprompted How often each node changed by itself.
 * @property {number} busiest The greatest of those counts.
 * @property {Set<El>} invalid Fields that the browser's own validation refused.
 * @property {number} around How much showed beside the control before the pointer came.
 * @property {boolean} drew Whether the input's code drew on a canvas.
 * @property {boolean} jumped Whether a `#` link jumped to the top.
 */

/**
 * @param {El | null} control
 * @param {boolean} wired
 * @returns {Watch}
 */
const newWatch = (control, wired) => ({
  control,
  place: `${control?.getBoundingClientRect().x} ${control?.getBoundingClientRect().y}`,
  redrew: false,
  wired,
  changes: new Set(),
  unexplained: new Set(),
  pressed: new Map(),
  classes: new Map(),
  written: new Set(),
  texts: [],
  missing: new Set(),
  unprompted: new Map(),
  busiest: 0,
  around: 0,
  invalid: new Set(),
  drew: false,
  jumped: false,
});

export let watch = newWatch(null, true);

/**
 * @param {El | null} control
 * @param {boolean} wired
 */
export function startWatch(control, wired) {
  watch = newWatch(control, wired);
}

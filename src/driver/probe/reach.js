// Finding what a step acts on.

import { bringIntoView, markupAround, pointOn, samplePoints, shownAround } from './aim.js';
import { describeControl, kindOf } from './controls.js';
import { coverOf } from './cover.js';
import { locate, standIn } from './locate.js';
import { describe } from './names.js';
import { inOnePass } from './native.js';
import { settle } from './settle.js';
import { is, refer, references } from './tree.js';

/**
 * Finds a target, and scrolls to it. `Reached` in Rust.
 * @param {Target | number} target
 */
export async function reach(target) {
  const find = () => (typeof target === 'number' ? references[target] : locate(target));
  let el = find();
  if (!el) return null;
  if (bringIntoView(standIn(el))) await settle('glance');
  // Scrolling may have made a list draw itself again.
  el = el.isConnected ? el : find();
  if (!el) return null;
  const [found, face] = [el, standIn(el)];
  return inOnePass(() => ({
    reference: refer(found),
    point: pointOn(face) ?? samplePoints(face)[0] ?? null,
    markup: markupAround(found),
    around: is(found, ':hover') ? 0 : shownAround(found),
    element: describe(found),
    control: { ...describeControl(found, kindOf(found)), cover: coverOf(face) },
  }));
}

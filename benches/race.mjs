// Times thirdbutton and a peer in turn, and prints the ratio of their medians.

import { median, timed } from './shared.mjs';

/** @typedef {{ seconds: number, megabytes: number }} Timing */
/** @typedef {{ work: string, ours: () => Promise<Timing>, theirs: () => Promise<number> }} Race */

/**
 * A peer that fails to start would look fast, so each must print what shows that it did its work.
 * @param {RegExp} done
 * @param {Parameters<typeof timed>} command
 */
export async function peer(done, ...command) {
  const { seconds, output } = await timed(...command);
  if (!done.test(output)) throw new Error(`${command[0]} did not finish:\n${output.slice(-600)}`);
  return seconds;
}

/**
 * `ROUNDS` is how often each runs, and `ONLY` a pattern for the races' names.
 * @param {Race[]} races
 */
export async function run(races) {
  for (const race of races.filter(({ work }) => new RegExp(process.env.ONLY ?? '').test(work))) {
    const [own, other] = /** @type {[Timing[], number[]]} */ ([[], []]);
    try {
      for (let round = 0; round < Number(process.env.ROUNDS || 3); round++) {
        own.push(await race.ours());
        other.push(await race.theirs());
      }
    } catch (error) {
      console.log(`${race.work}: not measured. ${/** @type {Error} */ (error).message}`);
      process.exitCode = 1;
      continue;
    }
    const [seconds, peerSeconds] = [median(own.map((one) => one.seconds)), median(other)];
    const memory = Math.max(...own.map((one) => one.megabytes)).toFixed(0);
    const times = `${seconds.toPrecision(3)} s, ${peerSeconds.toPrecision(3)} s`;
    console.log(`${race.work}: ${times}, ${(seconds / peerSeconds).toFixed(2)}×; ${memory} MB`);
  }
}

// What the page asks the server's solver, since it has none of its own.
// Each function throws a Refusal.

import { readAll, streamReader } from "#web/net/sockets.js";
import { puzzleFields } from "#web/shared/rules.js";

/** @import { FirstWaste, HandGame } from "#web/play/game.js" */
/** @import { Action, Pegs } from "#web/shared/types.js" */

/**
 * Returns the fewest moves from a position to the goal, and the first of them.
 * @param {Pegs} pegs
 * @param {Pegs} goal
 * @returns {Promise<{ remaining: bigint, best: Action | null }>}
 */
export async function advise(pegs, goal) {
  const reader = streamReader("solve", puzzleFields(pegs, goal));
  const { hello, moves } = await readAll(reader, { limit: 1n });
  const remaining = hello.total ?? 0n;
  if (moves.length === 0) return { remaining, best: null };
  const [{ disk, from, to }] = moves;
  return { remaining, best: { disk, from, to } };
}

/**
 * Returns the first move that did not bring the goal nearer, or null.
 *
 * Until then, the moves made and the moves that remain add up to the fewest. After it
 * they never do again. So a binary search finds it with a handful of questions.
 * @param {HandGame} game
 * @returns {Promise<FirstWaste | null>}
 */
export async function findFirstWaste(game) {
  /** @param {number} step */
  async function hasWasted(step) {
    const { remaining } = await advise(game.pegsAt(step), game.goal);
    return BigInt(step) + remaining > game.fewest;
  }

  let good = 0;
  let bad = game.step;
  if (!(await hasWasted(bad))) return null;
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (await hasWasted(middle)) bad = middle;
    else good = middle;
  }
  const { best } = await advise(game.pegsAt(good), game.goal);
  return { step: bad, better: best };
}

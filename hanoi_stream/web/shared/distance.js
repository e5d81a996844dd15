// The fewest moves between two positions. Its twin is puzzle/plan.py, which explains it.

import { PEGS } from "#web/shared/rules.js";

/** @import { Action, Move, Peg, Pegs } from "#web/shared/types.js" */

/**
 * @param {Pegs} pegs
 * @param {Pegs} goal
 */
export function distance(pegs, goal) {
  return shortestWay(pegs, goal).moves;
}

/**
 * Returns the first move of a shortest way to the goal, or null at the goal.
 * @param {Pegs} pegs
 * @param {Pegs} goal
 */
export function bestMove(pegs, goal) {
  return shortestWay(pegs, goal).first;
}

/**
 * Returns the move that would have been better, or undefined if this one brought the
 * goal nearer. It is null if the goal had been reached.
 * @param {Pick<Move, "before" | "after" | "better">} move
 * @param {Pegs} goal
 */
export function betterThan({ before, after, better }, goal) {
  if (better !== undefined) return better;
  const { moves, first } = shortestWay(before, goal);
  return distance(after, goal) < moves ? undefined : first;
}

/**
 * Returns the peg of each disk, smallest first.
 * @param {Pegs} pegs
 */
export function places(pegs) {
  /** @type {Peg[]} */
  const found = [];
  for (const peg of PEGS) {
    for (const disk of pegs[peg]) found[disk - 1] = peg;
  }
  return found;
}

/** @type {(one: Peg, other: Peg) => Peg} */
export const spare = (one, other) => PEGS[3 - PEGS.indexOf(one) - PEGS.indexOf(other)];

/**
 * The largest misplaced disk moves once, or else twice by way of the third peg.
 * @param {Pegs} pegs
 * @param {Pegs} goal
 * @returns {{ moves: bigint, first: Action | null }}
 */
function shortestWay(pegs, goal) {
  const [now, wanted] = [places(pegs), places(goal)];
  let disk = now.length;
  while (disk > 0 && now[disk - 1] === wanted[disk - 1]) disk -= 1;
  if (disk === 0) return { moves: 0n, first: null };
  const [from, to] = [now[disk - 1], wanted[disk - 1]];
  const via = spare(from, to);

  const aside = toTower(now, disk - 1, via);
  const once = aside.moves + 1n + toTower(wanted, disk - 1, via).moves;
  const ahead = toTower(now, disk - 1, to);
  const middle = (1n << BigInt(disk - 1)) + 1n;
  const twice = ahead.moves + middle + toTower(wanted, disk - 1, from).moves;
  if (once <= twice) return { moves: once, first: aside.first ?? { disk, from, to } };
  return { moves: twice, first: ahead.first ?? { disk, from, to: via } };
}

/**
 * Returns the moves that gather the smallest disks on a peg, and the first of them.
 * @param {Peg[]} pegOf
 * @param {number} disks
 * @param {Peg} peg
 */
function toTower(pegOf, disks, peg) {
  let moves = 0n;
  /** @type {Action | null} */
  let first = null;
  for (let disk = disks, to = peg; disk > 0; disk -= 1) {
    const from = pegOf[disk - 1];
    if (from === to) continue;
    moves += 1n << BigInt(disk - 1);
    first = { disk, from, to };
    to = spare(from, to);
  }
  return { moves, first };
}

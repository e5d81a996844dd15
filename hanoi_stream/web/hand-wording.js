// A game by hand, in words for the player.

import { towerPeg } from "./rules.js";
import { counted, describeMove, numeral } from "./wording.js";

/** @import { HandGame } from "./hand-game.js" */
/** @import { Action } from "./types.js" */
/** @typedef {{ tone: "" | "good" | "warn" | "bad", text: string }} Line */

const HOW_TO_PLAY =
  "Drag a disk, tap two pegs, or type their letters. No disk may go on a smaller one.";
export const STALLED = "Nobody sees your newest moves yet. Play on: they will be sent.";
export const NEWS = {
  adopted: "This game was changed elsewhere. You see it as it is now.",
  removed: "Your game was removed from the server. Nobody sees it but you.",
};

/** @param {HandGame} game */
export function task({ goal, disks }) {
  const peg = towerPeg(goal);
  if (peg === null) return "Make the disks match the goal";
  return `Move ${disks === 1 ? "the disk" : "all disks"} to peg ${peg}`;
}

/** @param {HandGame} game */
export function score({ step, fewest, isOver }) {
  const made = counted(step, "move") + (isOver ? "" : " so far");
  return `${made}; the fewest possible is ${numeral(fewest)}`;
}

/**
 * The newest move, if there is one.
 * @param {HandGame} game
 */
export function newestMove({ moves, pegs, step }) {
  const move = moves.at(-1);
  if (move === undefined) return HOW_TO_PLAY;
  const words = describeMove({ ...move, disk: pegs[move.to].at(-1) ?? 0 });
  return `Move ${numeral(step)}: ${words}${move.undo ? " (undo)" : ""}.`;
}

/**
 * @param {Action} best
 * @param {bigint} remaining
 */
export function hint(best, remaining) {
  const distance = `The goal is ${counted(remaining, "move")} away.`;
  return `Hint: move ${describeMove(best)}. ${distance}`;
}

/**
 * How a game that is over went.
 * @param {HandGame} game
 * @returns {Line[]}
 */
export function result(game) {
  const { step, isSolved, waste } = game;
  const moves = counted(step, "move");
  /** @type {Line} */
  let outcome = { tone: "", text: `The game ended after ${moves}, short of the goal.` };
  if (isSolved) outcome = { tone: "good", text: `Solved in ${moves}.` };
  if (isSolved && step === 0) outcome.text = "This puzzle starts at its goal.";

  if (step === 0 || waste === undefined) return [outcome];
  if (waste === null) return [outcome, { tone: "good", text: "No move was wasted." }];
  let text = `Move ${numeral(waste.step)} was the first wasteful one`;
  if (waste.better) text += `; better was ${describeMove(waste.better)}`;
  return [outcome, { tone: "warn", text: `${text}.` }];
}

// A game that was played by hand, as a stream for the viewer.

import { heldReader } from "./held.js";

/** @import { HandGame } from "./hand-game.js" */
/** @import { Hello } from "./types.js" */

/** @param {HandGame} game */
export function replayReader(game) {
  const { id, disks, start, goal, waste } = game;
  const total = BigInt(game.step);
  const moves = [...game.moves];
  /** @type {Hello} */
  const hello = {
    type: "hello",
    id,
    disks,
    start,
    goal,
    first: 0n,
    total,
    step: 0n,
    pegs: start,
    live: false,
    game: true,
  };
  if (waste) {
    const { step, better } = waste;
    hello.first_wasteful = { step: BigInt(step), better };
    moves[step - 1] = { ...moves[step - 1], better };
  }
  const reason = game.isSolved ? "solved" : "stopped";
  return heldReader(hello, moves, { type: "end", step: total, reason });
}

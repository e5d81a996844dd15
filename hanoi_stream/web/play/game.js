// A game that is played by hand. It knows the rules, and nothing of screen or server.
//
// Nothing is ever taken out of its moves: as on the server, an undo is one more move.
// Every change is saved in the tab, under the game's id, so that a reload goes on.

import { memoryReader } from "#web/player/memory-reader.js";
import { afterMove, brokenRule, isSamePosition } from "#web/shared/rules.js";
import { recall, remember } from "#web/shared/storage.js";

/** @import { Seat } from "#web/play/publisher.js" */
/** @import { StoredMove } from "#web/player/memory-reader.js" */
/** @import { Route } from "#web/shared/rules.js" */
/** @import { Action, Hello, Pegs } from "#web/shared/types.js" */
/** @typedef {{ step: number, better: Action | null }} FirstWaste */
/**
 * @typedef {object} SavedGame
 * @property {string} id
 * @property {number} disks
 * @property {Pegs} start
 * @property {Pegs} goal
 * @property {string} fewest JSON has no BigInt.
 * @property {StoredMove[]} [moves]
 * @property {boolean} [isGivenUp]
 * @property {FirstWaste | null} [waste]
 * @property {Seat | null} [seat]
 */

export class HandGame {
  /** @type {StoredMove[]} */
  moves = [];
  /** @type {Route[]} The moves that are not taken back, the newest last. */
  #standing = [];
  #movedAt = performance.now();

  /** @param {SavedGame} saved */
  constructor(saved) {
    this.id = saved.id;
    this.disks = saved.disks;
    this.start = saved.start;
    this.goal = saved.goal;
    this.fewest = BigInt(saved.fewest);
    this.pegs = saved.start;
    this.isGivenUp = saved.isGivenUp ?? false;
    /** The first wasted move: null if there is none, undefined until that is known. */
    this.waste = saved.waste;
    /** Its place on the server, if it is being watched. */
    this.seat = saved.seat ?? null;
    for (const move of saved.moves ?? []) this.#append(move);
  }

  /**
   * Returns the game that this tab has saved under the id, or null.
   * @param {string | null} id
   */
  static load(id) {
    const json = recall("sessionStorage", `game ${id}`);
    return json === null ? null : new HandGame(JSON.parse(json));
  }

  save() {
    const { id, disks, start, goal, moves, isGivenUp, waste, seat } = this;
    const puzzle = { disks, start, goal, fewest: String(this.fewest) };
    const json = JSON.stringify({ id, ...puzzle, moves, isGivenUp, waste, seat });
    remember("sessionStorage", `game ${id}`, json);
  }

  get step() {
    return this.moves.length;
  }

  get isSolved() {
    return isSamePosition(this.pegs, this.goal);
  }

  get isOver() {
    return this.isSolved || this.isGivenUp;
  }

  /** @param {number} step */
  pegsAt(step) {
    return this.moves.slice(0, step).reduce(afterMove, this.start);
  }

  /**
   * Makes the move and returns null, or returns the rule that forbids it.
   * @param {Route} route
   */
  move(route) {
    const rule = brokenRule(this.pegs, route);
    if (rule === null) this.#make(route);
    return rule;
  }

  /** Returns whether there was a move to take back. */
  undo() {
    const last = this.#standing.at(-1);
    if (last === undefined) return false;
    this.#make({ from: last.to, to: last.from, undo: true });
    return true;
  }

  giveUp() {
    this.isGivenUp = true;
    this.save();
  }

  /**
   * Replaces the game's moves with those that the server has.
   * @param {StoredMove[]} moves
   * @param {boolean} hasEnded
   */
  adopt(moves, hasEnded) {
    this.moves = [];
    this.#standing = [];
    this.pegs = this.start;
    for (const { from, to, delay, undo } of moves) {
      this.#append({ from, to, delay, undo });
    }
    this.isGivenUp = hasEnded;
    this.waste = undefined;
    this.save();
  }

  /** @param {StoredMove} move */
  #make(move) {
    const now = performance.now();
    this.#append({ ...move, delay: Math.round(now - this.#movedAt) / 1000 });
    this.#movedAt = now;
    this.save();
  }

  /** @param {StoredMove} move */
  #append(move) {
    this.moves.push(move);
    this.pegs = afterMove(this.pegs, move);
    if (move.undo) this.#standing.pop();
    else this.#standing.push(move);
  }
}

/**
 * Returns a reader that replays the game as a stream.
 * @param {HandGame} game
 */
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
  return memoryReader(hello, moves, { type: "end", step: total, reason });
}

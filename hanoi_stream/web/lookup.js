// Single moves and positions from anywhere in a stream, for the call tree.
//
// It reads a short block at a time, since the next question is often about a move
// nearby, and it keeps only the newest blocks.

import { min } from "./steps.js";

/** @import { Player } from "./player.js" */
/** @import { End, Move, Reader } from "./types.js" */

const BLOCK = 16n;
const MOST_MOVES = 1024;

export class Lookup {
  #player;
  #reader;
  #id;
  /** @type {Map<bigint, Move | End>} */
  #events = new Map();

  /**
   * @param {Player} player It says how far the stream may be read.
   * @param {Reader} reader
   */
  constructor(player, reader) {
    this.#player = player;
    this.#reader = reader;
    this.#id = player.hello?.id;
  }

  /**
   * The move that makes this step. An illegal move is the stream's `end`.
   * Throws if it cannot be read.
   * @param {bigint} step
   */
  async eventAt(step) {
    if (!this.#events.has(step)) await this.#readBlock(step);
    const event = this.#events.get(step);
    if (!event) throw new Error(`The stream has no move ${step}.`);
    return event;
  }

  /**
   * Throws if it cannot be read.
   * @param {bigint} step
   */
  async pegsAt(step) {
    const { hello, first } = this.#player;
    if (hello?.step === step) return hello.pegs;
    // No move leads to the first step.
    const event = await this.eventAt(step === first ? step + 1n : step);
    if (event.type !== "move") throw new Error(`The stream has no step ${step}.`);
    return step === first ? event.before : event.after;
  }

  /**
   * @param {bigint} step
   * @returns {Promise<void>}
   */
  #readBlock(step) {
    const { hello, first, reached } = this.#player;
    const since = step - 1n - ((step - 1n - first) % BLOCK);
    const until = min(since + BLOCK, reached);
    // At the last step it reads on, to learn how the stream ends.
    const limit = until === hello?.total ? null : until - since;
    if (this.#events.size > MOST_MOVES) this.#events.clear();

    return new Promise((resolve, reject) => {
      this.#reader({ since, limit, rate: 0, id: this.#id }, (event) => {
        if (event.type === "move") this.#events.set(event.step, event);
        if (event.type === "error") reject(new Error(event.message));
        if (event.type !== "end") return;
        if (event.reason === "illegal") this.#events.set(event.step + 1n, event);
        resolve();
      });
    });
  }
}

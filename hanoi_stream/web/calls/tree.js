// The call tree as rows: which are unfolded, which are open, and which have finished.
//
// Only the rows that show are ever worked out, so the size of the tree does not matter.
// Parts that must be read come later, one call at a time. Until then a call shows the
// one part that the present move names.

import {
  depthInside,
  group,
  partAt,
  readParts,
  textbookPart,
  textbookParts,
} from "#web/calls/parts.js";
import { Backoff } from "#web/shared/backoff.js";
import { min } from "#web/shared/steps.js";

/** @import { Moment } from "#web/calls/frames.js" */
/** @import { Lookup, Part } from "#web/calls/parts.js" */
/** @import { Player } from "#web/player/player.js" */
/** @import { End, Hello, Move, Peg, Pegs } from "#web/shared/types.js" */
/**
 * @typedef {object} Row
 * @property {string} key
 * @property {Part} part
 * @property {number} level How many rows are around it.
 * @property {"open" | "finished" | "later"} state
 * @property {"sound" | "suspect" | "wrong"} verdict A suspect part has a move that
 *   comes no earlier than a program's first bad one.
 * @property {boolean} isUnfolded
 */
/**
 * @typedef {object} Present What the viewer shows.
 * @property {bigint} step
 * @property {Move | End | null} event
 * @property {Moment | null} moment
 */

const FEW_MOVES = 15n; // a tree of no more is unfolded from the start
const READABLE_RATE = 20; // at more moves a second, nobody could read the rows
const MOST_KNOWN = 4096;

export class CallTree {
  #player;
  #lookup;
  #onChange;
  /** @type {Map<string, boolean>} What the user has folded or unfolded. */
  #isUnfolded = new Map();
  /** @type {Map<string, { until: bigint, parts: Part[] }>} */
  #known = new Map();
  #isReading = false;
  #backoff = new Backoff();

  /**
   * @param {Player} player
   * @param {Lookup} lookup
   * @param {() => void} onChange
   */
  constructor(player, lookup, onChange) {
    this.#player = player;
    this.#lookup = lookup;
    this.#onChange = onChange;
  }

  /**
   * The last step that the tree shows. The textbook's calls end before the first
   * wasteful move.
   */
  get horizon() {
    const { hello, reached, lastWanted } = this.#player;
    if (hello?.program) return lastWanted;
    const waste = hello?.first_wasteful;
    return waste ? min(waste.step - 1n, reached) : reached;
  }

  /** @param {Row} row */
  toggle({ key, isUnfolded }) {
    this.#isUnfolded.set(key, !isUnfolded);
    this.#onChange();
  }

  /** @param {Present} present */
  rows(present) {
    const { first } = this.#player;
    const whole = group(0, first, this.horizon);
    const rows =
      whole.until > first ? [...this.#rowsInside(whole, "", 0, present)] : [];
    return present.step < this.horizon ? rows : [...rows, ...comingRows(rows, present)];
  }

  /**
   * @param {Part} whole
   * @param {string} wholeKey
   * @param {number} level
   * @param {Present} present
   * @returns {Generator<Row>}
   */
  *#rowsInside(whole, wholeKey, level, present) {
    const { hello, first, last } = this.#player;
    const isSmall = last !== null && last - first <= FEW_MOVES;
    const parts = this.#partsOf(whole, wholeKey, present);
    for (const part of parts) {
      if (part.until <= first || part.since >= this.horizon) continue;
      const key = keyOf(part);
      const state = stateOf(part, present);
      const isAlone = parts.length === 1;
      const isWanted =
        this.#isUnfolded.get(key) ?? (state === "open" || isAlone || isSmall);
      const isUnfolded = isWanted && part.hasParts === true;
      yield { key, part, level, state, verdict: verdictOf(part, hello), isUnfolded };
      if (isUnfolded) yield* this.#rowsInside(part, key, level + 1, present);
    }
  }

  /**
   * @param {Part} whole
   * @param {string} key It is "" for the whole stream.
   * @param {Present} present
   * @returns {Part[]}
   */
  #partsOf(whole, key, { step, event }) {
    if (whole.call) return textbookParts(whole.call, whole);
    const tower = key === "" ? towerCall(this.#player.hello) : null;
    if (tower) return [textbookPart(tower, 0, 0n)];

    const known = this.#known.get(key);
    if (known?.until !== whole.until && !whole.isRough) this.#read(whole, key);
    // In a stream that grows, what is known may be of an earlier step.
    const parts = known?.parts ?? [];
    const isMissing = holds(whole, step) && !parts.some((part) => holds(part, step));
    if (!isMissing || event === null) return parts;
    const part = { ...partAt(event, depthInside(whole)), isRough: true };
    return [...parts.filter(({ since }) => since < part.since), part];
  }

  /**
   * @param {Part} whole
   * @param {string} key
   */
  async #read(whole, key) {
    const { first, still, finished, currentRate, trouble } = this.#player;
    const isRacing = !still && !finished && (currentRate ?? 0) > READABLE_RATE;
    if (this.#isReading || isRacing || trouble) return;
    this.#isReading = true;
    try {
      const parts = await readParts(whole, first, this.#lookup);
      if (this.#known.size > MOST_KNOWN) this.#known.clear();
      this.#known.set(key, { until: whole.until, parts });
      this.#backoff.reset();
    } catch {
      // The player tells the user of a lost server.
      await this.#backoff.wait();
    }
    this.#isReading = false;
    this.#onChange();
  }
}

/** @param {Part} part */
function keyOf({ kind, depth, since, until }) {
  // A group and the first group inside it begin at the same step.
  if (kind === "group") return `group ${depth} ${since} ${until}`;
  return `${kind} ${depth} ${since}`;
}

/** @type {(part: Part, step: bigint) => boolean} */
const holds = ({ since, until }, step) => since < step && step <= until;

/**
 * @param {Part} part
 * @param {Present} present
 * @returns {Row["state"]}
 */
function stateOf(part, { step, moment }) {
  let isOpen = holds(part, step);
  if (moment?.kind === "call") isOpen = holds(part, step + 1n);
  if (moment && part.kind !== "group") {
    isOpen = part.kind === "call" && moment.frames[part.depth]?.since === part.since;
  }
  if (isOpen) return "open";
  return part.until <= step ? "finished" : "later";
}

/**
 * @param {Part} part
 * @param {Hello | null} hello
 * @returns {Row["verdict"]}
 */
function verdictOf({ kind, depth, since, until }, hello) {
  const blame = hello?.blame;
  if (!blame || until < blame.step) return "sound";
  const isBlamed = depth === blame.depth && since === BigInt(blame.since ?? -1);
  return kind === "call" && isBlamed ? "wrong" : "suspect";
}

/**
 * Returns rows for the calls that have opened at the present, and have no move yet.
 * @param {Row[]} rows
 * @param {Present} present
 * @returns {Row[]}
 */
function comingRows(rows, { step, moment }) {
  const open = rows.filter(
    ({ part, state }) => part.kind === "call" && state === "open",
  );
  const firstLevel = (open.at(-1)?.level ?? -1) + 1;
  return (moment?.frames ?? []).slice(open.length).map(({ text, since }, index) => {
    const depth = open.length + index;
    /** @type {Part} */
    const part = { kind: "call", text, depth, since, until: step + 1n, isRough: true };
    const level = firstLevel + index;
    const key = keyOf(part);
    return { key, part, level, state: "open", verdict: "sound", isUnfolded: false };
  });
}

/**
 * Returns the one call that solves a puzzle of a whole tower, or null for any other
 * puzzle.
 * @param {Hello | null} hello
 */
function towerCall(hello) {
  if (hello === null || hello.program) return null;
  const { disks, start, goal } = hello;
  /** @type {Peg[]} */
  const names = ["A", "B", "C"];
  /** @param {Pegs} pegs */
  const findTower = (pegs) => names.find((peg) => pegs[peg].length === disks);
  const from = findTower(start);
  const to = findTower(goal);
  const via = names.find((peg) => peg !== from && peg !== to);
  if (!from || !to || !via || from === to) return null;
  return { disks, from, to, via };
}

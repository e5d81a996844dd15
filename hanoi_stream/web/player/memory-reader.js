// A reader over moves that are held in memory. A player cannot tell it from a server
// that replays a recording: it takes the same requests, and sends the same events.
//
// Steps are BigInts, and may lie beyond 2^53. The moves are few enough for an array, so
// inside this file they are counted from 0, in plain numbers.

import { afterMove } from "#web/shared/rules.js";

/** @import { Action, End, Hello, Move, Peg, Pegs } from "#web/shared/types.js" */
/** @import { Reader, StreamEvent, StreamRequest } from "#web/shared/types.js" */
/** @import { Trouble } from "#web/shared/types.js" */
/**
 * @typedef {object} StoredMove A move without what follows from the moves before it.
 * @property {Peg} from
 * @property {Peg} to
 * @property {number} [delay]
 * @property {boolean} [undo]
 * @property {number} [refused]
 * @property {number} [hints]
 * @property {Action | null} [better]
 * @property {() => Pick<Move, "stack" | "calls">} [listCalls] Called when the move is
 *   sent.
 */
/** @typedef {{ event: StreamEvent } | { sleepUntil: number }} Task */

const CHECKPOINT_MOVES = 64; // a seek makes fewer moves than this
const EVENTS_AT_ONCE = 1024; // then the page gets a turn
const DEFAULT_MAX_WAIT = 5;
const LONGEST_SLEEP = 3600; // a timer overflows at 25 days

/**
 * @param {Hello} hello It stands at the step before the first move.
 * @param {StoredMove[]} moves They must be legal. Further fields are passed on.
 * @param {End} end
 * @returns {Reader}
 */
export function memoryReader(hello, moves, end) {
  const log = new Log(hello, moves, end);
  return (request, onEvent) => perform(read(log, request), onEvent);
}

/** The moves, with a position at each checkpoint, from which any other is made. */
class Log {
  /** @type {Pegs[]} */
  #checkpoints;

  /**
   * @param {Hello} hello
   * @param {StoredMove[]} moves
   * @param {End} end
   */
  constructor(hello, moves, end) {
    this.moves = moves;
    this.end = end;
    this.first = hello.step;
    this.total = this.stepAt(moves.length);
    this.hello = { ...hello, first: this.first, total: this.total, live: false };

    let { pegs } = hello;
    this.#checkpoints = [pegs];
    for (const [index, move] of moves.entries()) {
      pegs = afterMove(pegs, move);
      if ((index + 1) % CHECKPOINT_MOVES === 0) this.#checkpoints.push(pegs);
    }
  }

  /** @param {number} made How many of the moves have been made. */
  stepAt(made) {
    return this.first + BigInt(made);
  }

  /** @param {number} made */
  pegsAt(made) {
    const checkpoint = Math.floor(made / CHECKPOINT_MOVES);
    const rest = this.moves.slice(checkpoint * CHECKPOINT_MOVES, made);
    return rest.reduce(afterMove, this.#checkpoints[checkpoint]);
  }

  /**
   * @param {number} index
   * @param {Pegs} before
   * @param {boolean} withCalls
   * @returns {Move}
   */
  moveAt(index, before, withCalls) {
    const { listCalls, ...move } = this.moves[index];
    const after = afterMove(before, move);
    const disk = before[move.from][before[move.from].length - 1];
    const step = this.stepAt(index + 1);
    const calls = withCalls ? listCalls?.() : {};
    return { type: "move", delay: 0, ...move, ...calls, step, disk, before, after };
  }
}

/**
 * Yields one stream: the events to send, and the times to wait for.
 * @param {Log} log
 * @param {StreamRequest} request
 * @returns {Generator<Task>}
 */
function* read(log, request) {
  const trouble = refuse(log, request);
  if (trouble) {
    yield { event: trouble };
    return;
  }
  const since = request.since ?? log.first;
  const start = Number(since - log.first);
  const stop = Math.min(log.moves.length, start + Number(request.limit ?? Infinity));

  yield { event: { ...log.hello, step: since, pegs: log.pegsAt(start) } };
  yield* play(log, start, stop, request);
  if (stop === log.moves.length) yield { event: log.end };
  else yield { event: { type: "end", step: log.stepAt(stop), reason: "limit" } };
}

/**
 * Yields the moves at their pace. Each is timed from when the one before was due, so
 * lateness never adds up.
 * @param {Log} log
 * @param {number} start
 * @param {number} stop
 * @param {StreamRequest} request
 * @returns {Generator<Task>}
 */
function* play(log, start, stop, request) {
  const { fps } = request;
  /** @param {number} index */
  const waitFor = (index) => secondsBefore(log.moves[index], request);
  let due = now();
  let nextFrame = 0;
  let pegs = log.pegsAt(start);

  for (let index = start; index < stop; index += 1) {
    due += waitFor(index);
    yield { sleepUntil: Math.max(due, nextFrame) };
    if (fps) {
      // Only the latest move that is due is sent.
      const time = now();
      while (index + 1 < stop && due + waitFor(index + 1) <= time) {
        index += 1;
        due += waitFor(index);
      }
      nextFrame = time + 1 / fps;
      pegs = log.pegsAt(index);
    }
    const move = log.moveAt(index, pegs, !request.bulk);
    pegs = move.after;
    yield { event: move };
  }
}

/**
 * @param {StoredMove} move
 * @param {StreamRequest} request
 */
function secondsBefore({ delay = 0 }, { rate, speed, max_wait = DEFAULT_MAX_WAIT }) {
  if (rate === 0) return 0;
  if (rate != null) return 1 / rate;
  return Math.min(delay, max_wait || Infinity) / (speed ?? 1);
}

/**
 * @param {Log} log
 * @param {StreamRequest} request
 * @returns {Trouble | null}
 */
function refuse({ hello, first, total }, { id, since }) {
  if (id != null && id !== hello.id) {
    return { type: "error", code: "replaced", message: "These are other moves." };
  }
  if (since != null && (since < first || since > total)) {
    const message = `There are only the steps from ${first} to ${total}.`;
    return { type: "error", code: "bad-request", message };
  }
  return null;
}

/**
 * Carries out the tasks on a timer, never at once. Returns a function that stops it.
 * @param {Generator<Task>} tasks
 * @param {(event: StreamEvent) => void} onEvent
 */
function perform(tasks, onEvent) {
  let timer = setTimeout(resume, 0, 0);

  /** @param {number} wakeAt */
  function resume(wakeAt) {
    let sent = 0;
    while (wakeAt <= now() && sent < EVENTS_AT_ONCE) {
      const { done, value: task } = tasks.next();
      if (done) return;
      if ("event" in task) {
        onEvent(task.event);
        sent += 1;
      } else {
        wakeAt = task.sleepUntil;
      }
    }
    const seconds = Math.min(wakeAt - now(), LONGEST_SLEEP);
    timer = setTimeout(resume, Math.ceil(1000 * seconds), wakeAt);
  }

  return () => {
    clearTimeout(timer);
    tasks.return(null);
  };
}

/** Returns the time in seconds. */
function now() {
  return performance.now() / 1000;
}

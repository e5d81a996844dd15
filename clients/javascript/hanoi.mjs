// A hanoi-stream client for Node and browsers. hanoi.d.mts describes what it exports.
// Steps are BigInts, so they are exact up to 2^64-1.
//
// `events` opens one Connection after another, and a Cursor says where each resumes.
//
// A paused session is just as quiet as a frozen server, and a browser can neither
// send pings nor see them. So when a stream is quiet, a second, short connection asks
// the server where it stands. Simply reconnecting would not do: a private stream
// would start its wait again, and a slow one would never reach its next move.
//
// A Game plays. It sends one request at a time, which Control repeats until it is
// answered. Each move names the step that it is to make, so the server knows a
// repeated one, and makes it only once.

/** @import { Clock, End, Hello, Move, Options } from "./hanoi.mjs" */
/** @import { GameOptions, GameState, Peg, Pegs } from "./hanoi.mjs" */
/** @typedef {Hello | Move | Clock | End} StreamEvent */
/** @typedef {{ type: "error", code: string, message: string }} Failure */
/** @typedef {Failure & GameState} Refusal */
/** @typedef {GameState & { type: "ok" }} Ok */

import { decodeMulti, encode } from "@msgpack/msgpack";

const RETRY_FOR = 30; // seconds
const TIMEOUT = 10; // seconds
const FIRST_RETRY_SECONDS = 2; // a wrong address should fail soon
const MOST_WAITING_BYTES = 2 * 2 ** 20;
const LONGEST_TIMER = 2 ** 31 - 1; // a longer one would fire at once
const Socket = await findWebSocket();

export class StreamError extends Error {
  /** @param {{ code: string, message: string }} failure */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export class GameError extends StreamError {
  /** @param {Refusal} refusal */
  constructor(refusal) {
    super(refusal);
    this.step = refusal.step;
    this.pegs = refusal.pegs;
  }
}

export class IllegalMoveError extends GameError {}
export class ConflictError extends GameError {}

// Following a stream

/**
 * Yields one `hello`, each move once, and `end`, however often the connection is lost.
 * @param {string | URL} url
 * @param {Options} options
 * @returns {AsyncGenerator<StreamEvent, void>}
 */
export async function* events(url, options = {}) {
  const { retryFor = RETRY_FOR, timeout = TIMEOUT } = options;
  const { signal, onConnectionChange } = options;
  const cursor = new Cursor(url);
  const retry = new Retry(cursor.url().host, retryFor);
  let connected = false;
  while (true) {
    let trouble = "the connection was lost";
    for await (const event of readConnection(cursor, timeout, signal)) {
      if (event.type === "error") {
        if (event.code !== "unavailable") throw new StreamError(event);
        trouble = event.message;
        break;
      }
      if (!connected) {
        connected = true;
        onConnectionChange?.(true);
      }
      if (cursor.advance(event)) yield event;
      if (event.type === "end") return;
    }
    if (connected) {
      connected = false;
      onConnectionChange?.(false);
      retry.reset();
    }
    await retry.wait(trouble);
  }
}

/** How far the stream has been read, and so where to resume it. */
class Cursor {
  /** @type {bigint | null} */
  step = null;
  /** @type {bigint | null} */
  #lastStep = null;
  #url;

  /** @param {string | URL} url */
  constructor(url) {
    this.#url = new URL(url);
    this.#url.searchParams.delete("encoding");
  }

  /**
   * Notes an event, and returns whether to pass it on. A repeated `hello` and an
   * unknown event are not passed on.
   * @param {StreamEvent} event
   */
  advance(event) {
    if (event.type === "hello" && this.step === null) {
      this.step = event.step;
      this.#url.searchParams.set("id", event.id);
      const limit = this.#url.searchParams.get("limit");
      if (limit) this.#lastStep = event.step + BigInt(limit);
      return true;
    }
    if (event.type === "move") this.step = event.step;
    return ["move", "clock", "end"].includes(event.type);
  }

  url() {
    const url = new URL(this.#url);
    if (this.step === null) return url;
    url.searchParams.set("since", `${this.step}`);
    if (this.#lastStep !== null) {
      url.searchParams.set("limit", `${this.#lastStep - this.step}`);
    }
    return url;
  }

  /** Returns a URL that asks only for a `hello`, which tells a live session's step. */
  probeUrl() {
    const url = new URL(this.#url);
    url.searchParams.delete("since");
    url.searchParams.set("limit", "0");
    return url;
  }
}

/**
 * Yields one connection's events, and then an `unavailable` error if it is lost.
 * @param {Cursor} cursor
 * @param {number} timeout
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<StreamEvent | Failure, void>}
 */
async function* readConnection(cursor, timeout, signal) {
  const connection = new Connection(cursor.url(), signal);
  let answered = false;
  try {
    while (true) {
      await connection.wait(timeout);
      if (connection.isQuiet && answered) {
        if (await isMerelyQuiet(cursor, timeout, signal)) continue;
      }
      if (connection.isQuiet) {
        yield unavailable("the server does not answer");
        return;
      }
      const messages = connection.take();
      if (messages.length === 0) break;
      answered = true;
      for (const message of messages) {
        for (const event of decode(message)) {
          signal?.throwIfAborted();
          yield event;
        }
      }
    }
    if (cursor.step === null) yield unavailable(`no connection${originAdvice()}`);
    else yield unavailable("the connection was lost");
  } finally {
    connection.close();
  }
}

/**
 * Returns whether the server answers, and has no move that should have come by now.
 * @param {Cursor} cursor
 * @param {number} timeout
 * @param {AbortSignal} [signal]
 */
async function isMerelyQuiet(cursor, timeout, signal) {
  const probe = new Connection(cursor.probeUrl(), signal);
  try {
    await probe.wait(timeout);
    const [answer] = probe.take().flatMap(decode);
    // A full server is alive, and hanging up would give our place away.
    if (answer?.type === "error") return answer.code === "unavailable";
    if (answer?.type !== "hello" || cursor.step === null) return false;
    return answer.step <= cursor.step;
  } finally {
    probe.close();
  }
}

// Playing a game

/** A game on a server, whose moves come from here. */
export class Game {
  #control;
  #creation;
  /** @type {GameState} */
  #state = { step: 0n, pegs: { A: [], B: [], C: [] }, remaining: 0n };
  /** @type {Promise<unknown>} */
  #lastCall = Promise.resolve();
  /** @type {StreamError | null} */
  #lastOutage = null;
  #effort = new Effort();
  /** What the next move has cost. An illegal one passes its cost on. */
  #unreported = noCost();

  /**
   * @param {string | URL} server
   * @param {string} name
   * @param {GameOptions} options
   */
  static async create(server, name, options = {}) {
    const game = new Game(server, name, options);
    try {
      await game.#join();
    } catch (error) {
      game.close();
      throw error;
    }
    return game;
  }

  /**
   * @param {string | URL} server
   * @param {string} name
   * @param {GameOptions} options
   */
  constructor(server, name, options) {
    // With a key of our own choice, a `create` whose answer was lost can be repeated.
    const { disks, start, goal, strict, token, key = randomKey() } = options;
    this.name = name;
    this.key = key;
    this.#creation = { game: true, disks, start, goal, strict, token, key };
    this.#control = new Control(server, name, options);
  }

  get step() {
    return this.#state.step;
  }

  get pegs() {
    return this.#state.pegs;
  }

  get remaining() {
    return this.#state.remaining;
  }

  /**
   * @param {Peg} from
   * @param {Peg} to
   */
  move(from, to) {
    return this.#inTurn(() => this.#play("move", { from, to, step: this.step + 1n }));
  }

  undo() {
    return this.#inTurn(() => this.#play("undo", { step: this.step + 1n }));
  }

  end() {
    return this.#inTurn(async () => {
      const state = await this.#play("end", { step: this.step });
      this.#control.hangUp();
      return state;
    });
  }

  countHint() {
    this.#effort.hints += 1;
  }

  countRefused() {
    this.#effort.refused += 1;
  }

  close() {
    this.#control.close();
  }

  /**
   * Starts a call once those before it are over. Only then is its step known, since
   * an illegal move takes none.
   * @param {() => Promise<GameState>} call
   */
  #inTurn(call) {
    const earlierOutage = this.#lastOutage;
    const spent = this.#effort.take();
    const result = this.#lastCall
      .then(() => {
        for (const key of COSTS) this.#unreported[key] += spent[key];
        // A call before this one gave up. Going on could leave a gap in the moves.
        if (this.#lastOutage !== earlierOutage) throw this.#lastOutage;
        return call();
      })
      .finally(() => this.#effort.noteAnswer());
    this.#lastCall = result.catch((error) => {
      if (error?.code === "unavailable") this.#lastOutage = error;
    });
    return result;
  }

  /** Makes the game, or finds it by its key. */
  async #join() {
    const answer = await this.#control.ask("create", this.#creation);
    if (answer.type === "error") throw new StreamError(answer);
    this.#adopt(answer);
    this.#effort.noteAnswer();
  }

  /**
   * @param {string} type
   * @param {object} fields
   */
  async #play(type, fields) {
    const request = { token: this.key, ...this.#unreported, ...fields };
    const answer = await this.#control.ask(type, request);
    if (answer.type === "ok") {
      this.#unreported = noCost();
      return this.#adopt(answer);
    }
    if (answer.code === "illegal") throw new IllegalMoveError(answer);
    if (answer.code !== "conflict") throw new StreamError(answer);
    this.#adopt(answer);
    throw new ConflictError(answer);
  }

  /** @param {GameState} answer */
  #adopt({ step, pegs, remaining }) {
    this.#state = { step, pegs, remaining };
    return this.#state;
  }
}

const COSTS = /** @type {const} */ (["delay", "refused", "hints"]);
const noCost = () => ({ delay: 0, refused: 0, hints: 0 });

/**
 * The time, illegal tries and hints that a player has spent since the last call.
 * Waiting for an answer is not the player's time, unless they played on meanwhile.
 */
class Effort {
  refused = 0;
  hints = 0;
  #since = now();
  #unanswered = 1; // the game's creation

  /** Returns what was spent, and starts anew. */
  take() {
    const { refused, hints } = this;
    const delay = now() - this.#since;
    this.#since += delay;
    this.refused = this.hints = 0;
    this.#unanswered += 1;
    return { delay, refused, hints };
  }

  noteAnswer() {
    this.#unanswered -= 1;
    if (this.#unanswered === 0) this.#since = now();
  }
}

/** The server's /control, for one request at a time. Each must be safe to repeat. */
class Control {
  /** @type {Connection | null} */
  #connection = null;
  #closing = new AbortController();
  #signal = this.#closing.signal;
  #url;
  #session;
  #timeout;
  #retry;

  /**
   * @param {string | URL} server
   * @param {string} session
   * @param {GameOptions} options
   */
  constructor(server, session, { retryFor = RETRY_FOR, timeout = TIMEOUT, signal }) {
    this.#url = new URL(server);
    this.#url.pathname = this.#url.pathname.replace(/\/?$/, "/control");
    this.#session = session;
    this.#timeout = timeout;
    this.#retry = new Retry(this.#url.host, retryFor);
    if (signal) this.#signal = AbortSignal.any([this.#signal, signal]);
  }

  /**
   * Repeats a request until the answer is an `ok`, or an error that will not pass.
   * @param {string} type
   * @param {object} fields
   * @returns {Promise<Ok | Refusal>}
   */
  async ask(type, fields) {
    const request = { type, session: this.#session, ...fields };
    const message = encode(request, { useBigInt64: true, ignoreUndefined: true });
    try {
      while (true) {
        const answer = await this.#askOnce(message);
        if (answer.type === "ok" || answer.code !== "unavailable") return answer;
        // A late answer must not be taken for that of the next request.
        this.hangUp();
        await this.#retry.wait(answer.message);
      }
    } catch (error) {
      this.hangUp();
      throw error;
    } finally {
      this.#retry.reset();
    }
  }

  /** Closes the connection. The next request opens a new one. */
  hangUp() {
    this.#connection?.close();
    this.#connection = null;
  }

  close() {
    this.#closing.abort();
  }

  /**
   * Sends a request, and returns its answer, or an `unavailable` error if none comes.
   * @param {Uint8Array<ArrayBuffer>} message
   * @returns {Promise<any>}
   */
  async #askOnce(message) {
    this.#connection ??= new Connection(this.#url, this.#signal);
    const connection = this.#connection;
    connection.send(message);
    while (true) {
      await connection.wait(this.#timeout);
      if (connection.hasOpened) this.#retry.serverFound = true;
      if (connection.isQuiet) return unavailable("the server does not answer");
      const messages = connection.take();
      if (messages.length === 0) break;
      const events = messages.flatMap(decode);
      const answer = events.find(({ type }) => ["ok", "error"].includes(type));
      if (answer) return answer;
    }
    if (this.#retry.serverFound) return unavailable("the connection was lost");
    return unavailable(`no connection${originAdvice()}`);
  }
}

/** Returns 32 random hex digits. */
function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// What both have in common

/** When to try again, and when to give up. */
class Retry {
  serverFound = false;
  /** @type {number | null} */
  #troubleSince = now();
  #host;
  #retryFor;

  /**
   * @param {string} host
   * @param {number} retryFor
   */
  constructor(host, retryFor) {
    this.#host = host;
    this.#retryFor = retryFor;
  }

  /** Notes a success, so that the next outage gets the whole of `retryFor`. */
  reset() {
    this.serverFound = true;
    this.#troubleSince = null;
  }

  /**
   * Waits until the next try is due. Throws a StreamError if time is up.
   * @param {string} trouble
   */
  async wait(trouble) {
    this.#troubleSince ??= now();
    let patience = this.#retryFor;
    if (!this.serverFound) patience = Math.min(FIRST_RETRY_SECONDS, patience);
    if (now() >= this.#troubleSince + patience) {
      throw new StreamError(unavailable(`gave up on ${this.#host}: ${trouble}`));
    }
    // The random wait keeps a crowd from coming back all at once.
    await new Promise((resolve) => setTimeout(resolve, 100 + 400 * Math.random()));
  }
}

/** A WebSocket whose messages wait until they are taken. */
class Connection {
  hasOpened = false;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #unsent = [];
  /** @type {ArrayBuffer[]} */
  #waiting = [];
  #waitingBytes = 0;
  #closed = false;
  #wake = () => {};
  /** @type {WebSocket & { terminate?: () => void }} */
  #socket;
  #signal;

  /**
   * @param {URL} url
   * @param {AbortSignal} [signal]
   */
  constructor(url, signal) {
    signal?.throwIfAborted();
    this.#socket = new Socket(url.href);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => this.#open();
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = this.close;
    this.#socket.onerror = this.close;
    this.#signal = signal;
    signal?.addEventListener("abort", this.close);
  }

  get isQuiet() {
    return !this.#closed && this.#waiting.length === 0;
  }

  /**
   * Waits for a message or the close, but no longer than `seconds`.
   * @param {number} seconds
   */
  async wait(seconds) {
    if (this.isQuiet) {
      let timer;
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
        timer = setTimeout(this.#wake, Math.min(1000 * seconds, LONGEST_TIMER));
      });
      clearTimeout(timer);
    }
    this.#signal?.throwIfAborted();
  }

  /** @param {Uint8Array<ArrayBuffer>} message */
  send(message) {
    if (this.#closed) return;
    if (this.hasOpened) this.#socket.send(message);
    else this.#unsent.push(message);
  }

  take() {
    this.#waitingBytes = 0;
    return this.#waiting.splice(0);
  }

  close = () => {
    // Closing a socket that failed makes Node 22 report the failure again.
    if (this.#closed) return;
    this.#closed = true;
    this.#signal?.removeEventListener("abort", this.close);
    this.#socket.onmessage = null;
    if (this.#socket.terminate) this.#socket.terminate();
    else this.#socket.close();
    this.#wake();
  };

  #open() {
    this.hasOpened = true;
    for (const message of this.#unsent.splice(0)) this.send(message);
  }

  /** @param {ArrayBuffer} message */
  #receive(message) {
    this.#waiting.push(message);
    this.#waitingBytes += message.byteLength;
    // A browser cannot slow its socket down. So when the reader is far behind, hang
    // up. The next connection fetches the rest.
    if (this.#waitingBytes >= MOST_WAITING_BYTES) this.close();
    this.#wake();
  }
}

/**
 * Returns the events in a message. With batch=N, there are many.
 * @param {ArrayBuffer | string} message
 * @returns {(StreamEvent | Failure)[]}
 */
function decode(message) {
  try {
    if (typeof message === "string") throw new TypeError("a text message");
    // Without useBigInt64, steps above 2^53 are rounded in silence.
    const values = [...decodeMulti(message, { useBigInt64: true })];
    return values.filter((value) => value !== null).map(withBigSteps);
  } catch {
    throw new StreamError({ code: "damaged", message: "a message is not msgpack" });
  }
}

/**
 * Turns an event's steps into BigInts, since small ones arrive as Numbers.
 * @param {any} event
 */
function withBigSteps(event) {
  for (const key of ["step", "first", "total", "remaining"]) {
    if (Number.isInteger(event[key])) event[key] = BigInt(event[key]);
  }
  return event;
}

/**
 * @param {string} message
 * @returns {Failure}
 */
function unavailable(message) {
  return { type: "error", code: "unavailable", message };
}

/** Returns the likely cause of a refusal, or "". A browser reports only code 1006. */
function originAdvice() {
  const page = globalThis.location;
  if (page?.protocol === "file:") {
    return (
      ". The server refuses a page that is opened from a file: serve the page " +
      "from localhost, or start the server with --allow-origin null"
    );
  }
  if (!page || ["localhost", "127.0.0.1", "[::1]"].includes(page.hostname)) return "";
  return `. If the server is running, it may need --allow-origin ${page.origin}`;
}

/** Returns seconds on a clock that is never set back. */
function now() {
  return performance.now() / 1000;
}

/**
 * On Node, the ws package comes first. Node 20 has no WebSocket of its own, and that
 * of Node 22 cannot let go of a frozen server, which keeps the process from exiting.
 * @returns {Promise<typeof WebSocket>}
 */
async function findWebSocket() {
  if (!globalThis.process?.versions?.node) return globalThis.WebSocket;
  try {
    const ws = await import("ws");
    return /** @type {any} */ (ws.default) ?? globalThis.WebSocket;
  } catch (error) {
    if (globalThis.WebSocket) return globalThis.WebSocket;
    throw error;
  }
}

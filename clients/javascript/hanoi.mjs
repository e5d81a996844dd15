// A hanoi-stream client for Node and browsers. hanoi.d.mts describes what it exports.
// Steps are BigInts, so they are exact up to 2^64-1.
//
// `events` opens one Connection after another, and a Cursor says where each resumes.
//
// A paused session is just as quiet as a frozen server, and a browser can neither
// send pings nor see them. So when a stream is quiet, a second, short connection asks
// the server where it stands. Simply reconnecting would not do: a private stream
// would start its wait again, and a slow one would never reach its next move.

/** @import { Clock, End, Hello, Move, Options } from "./hanoi.mjs" */
/** @typedef {Hello | Move | Clock | End} StreamEvent */
/** @typedef {{ type: "error", code: string, message: string }} Failure */

import { decodeMulti } from "@msgpack/msgpack";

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

/**
 * One `hello`, each move once, and `end`, however often the connection is lost.
 * @param {string | URL} url
 * @param {Options} options
 * @returns {AsyncGenerator<StreamEvent, void>}
 */
export async function* events(url, options = {}) {
  const { retryFor = 30, timeout = 10, signal, onConnectionChange } = options;
  const cursor = new Cursor(url);
  let connected = false;
  let deadline = now() + Math.min(FIRST_RETRY_SECONDS, retryFor);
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
      deadline = now() + retryFor;
    }
    if (now() >= deadline) {
      const message = `gave up on ${cursor.url().host}: ${trouble}`;
      throw new StreamError({ code: "unavailable", message });
    }
    // The random wait keeps a crowd from coming back all at once.
    await new Promise((resolve) => setTimeout(resolve, 100 + 400 * Math.random()));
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
   * Returns false for a repeated `hello`, and for an unknown event.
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

  /** Asks for a `hello` and no moves. A live session's says where it stands now. */
  probeUrl() {
    const url = new URL(this.#url);
    url.searchParams.delete("since");
    url.searchParams.set("limit", "0");
    return url;
  }
}

/**
 * The events of one connection. If it is lost, the last is an `unavailable` error.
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
 * Whether the server answers, and has no move that should have come by now.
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

/** A WebSocket whose messages wait until they are taken. */
class Connection {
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
 * With batch=N, one message holds many events.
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
 * Small numbers arrive as Numbers, and a step should always have the same type.
 * @param {any} event
 */
function withBigSteps(event) {
  for (const key of ["step", "first", "total"]) {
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

/** A browser reports every refusal as code 1006, so name the likely cause. */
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

/** Seconds on a clock that is never set back. */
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

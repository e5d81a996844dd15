// The page's WebSockets: reading streams, and sending requests to /control.
//
// A frozen server closes no socket, and a page cannot send pings. So every wait has a
// limit, and a stream that falls quiet asks over HTTP whether the server is alive.

import {
  ANSWER_MS,
  address,
  isAlive,
  LOST,
  Refusal,
  unauthorized,
} from "#web/net/http.js";
import { parseEvent } from "#web/shared/steps.js";

/** @import { Query } from "#web/net/http.js" */
/** @import { Hello, Move, Reader, StreamEvent } from "#web/shared/types.js" */
/** @import { StreamRequest } from "#web/shared/types.js" */

const QUIET_MS = 3000;

/**
 * Returns a reader of one of the server's streams.
 * @param {string} stream Like "live/main".
 * @param {Query} puzzle
 * @returns {Reader}
 */
export function streamReader(stream, puzzle) {
  const path = `./${stream.split("/").map(encodeURIComponent).join("/")}`;
  let wasLost = false;
  return ({ bulk, ...request }, onEvent) => {
    const format = bulk ? { batch: 1024 } : { stack: 1 };
    const url = address(path, { ...puzzle, ...request, ...format, encoding: "json" });
    const read = new Read((event) => {
      wasLost = event === LOST;
      onEvent(event);
    });
    if (wasLost) read.openIfAlive(url);
    else read.open(url);
    return () => read.close();
  };
}

/**
 * Reads a short stream to its end, and returns its hello and moves. Throws a Refusal.
 * @param {Reader} reader
 * @param {StreamRequest} request
 * @returns {Promise<{ hello: Hello, moves: Move[] }>}
 */
export function readAll(reader, request) {
  return new Promise((resolve, reject) => {
    /** @type {Hello} */
    let hello;
    /** @type {Move[]} */
    const moves = [];
    reader(request, (event) => {
      if (event.type === "hello") hello = event;
      if (event.type === "move") moves.push(event);
      if (event.type === "end") resolve({ hello, moves });
      if (event.type === "error") reject(new Refusal(event));
    });
  });
}

/** One stream, up to its `end` or an `error`. */
class Read {
  #onEvent;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #isClosed = false;

  /** @param {(event: StreamEvent) => void} onEvent */
  constructor(onEvent) {
    this.#onEvent = onEvent;
  }

  /** @param {URL} url */
  open(url) {
    this.#socket = openSocket(url);
    this.#socket.onmessage = ({ data }) => {
      for (const line of data.split("\n")) this.#receive(parseEvent(line));
    };
    this.#socket.onclose = () => this.#receive(LOST);
    this.#setTimer(ANSWER_MS, () => {
      this.#socket?.close();
      this.#receive(LOST);
    });
  }

  /**
   * Opens the socket only if the server answers over HTTP. A browser delays each new
   * socket after one has failed, by up to a minute. A failed request costs no delay.
   * @param {URL} url
   */
  async openIfAlive(url) {
    if (!(await isAlive())) this.#receive(LOST);
    if (!this.#isClosed) this.open(url);
  }

  close() {
    this.#isClosed = true;
    const socket = this.#socket;
    if (socket?.readyState === WebSocket.CONNECTING) {
      // Closing in mid-handshake counts as a failure too. The timer limits the wait.
      socket.onopen = () => socket.close();
      return;
    }
    clearTimeout(this.#timer);
    socket?.close();
  }

  /** @param {StreamEvent} event */
  #receive(event) {
    if (this.#isClosed) return;
    if (event.type === "end" || event.type === "error") this.close();
    else this.#watchForQuiet();
    const isUnauthorized = event.type === "error" && event.code === "unauthorized";
    this.#onEvent(isUnauthorized ? unauthorized() : event);
  }

  #watchForQuiet() {
    this.#setTimer(QUIET_MS, async () => {
      const timer = this.#timer;
      const alive = await isAlive();
      const hasSpoken = timer !== this.#timer;
      if (hasSpoken || this.#isClosed) return;
      if (alive) this.#watchForQuiet();
      else this.#receive(LOST);
    });
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} action
   */
  #setTimer(milliseconds, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}

/** @param {URL} url */
function openSocket(url) {
  return new WebSocket(url.href.replace("http", "ws"));
}

// Requests to /control

/** A socket that stays open between requests, and is opened anew once it is lost. */
export class ControlSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #giveUp = () => {};

  /**
   * Returns the `ok`, or throws a Refusal. Wait for each answer before asking again.
   * @param {Query} request
   * @returns {Promise<any>}
   */
  async ask(request, milliseconds = ANSWER_MS) {
    const answer = await this.#exchange(JSON.stringify(request), milliseconds);
    // An answer that came late would be taken for the next request's.
    if (answer === LOST) this.close();
    if (answer.type !== "ok") throw new Refusal(answer);
    return answer;
  }

  /** Hangs up. A request that is under way is taken for lost. */
  close() {
    this.#socket?.close();
    this.#socket = null;
    this.#giveUp();
  }

  /**
   * @param {string} message
   * @param {number} milliseconds
   * @returns {Promise<any>}
   */
  #exchange(message, milliseconds) {
    let socket = this.#socket;
    if (socket?.readyState === WebSocket.OPEN) {
      socket.send(message);
    } else {
      socket = this.#socket = openSocket(address("control"));
      socket.onopen = () => socket?.send(message);
    }
    return new Promise((resolve) => {
      socket.onmessage = ({ data }) => resolve(parseEvent(data));
      this.#giveUp = socket.onclose = () => resolve(LOST);
      setTimeout(resolve, milliseconds, LOST);
    });
  }
}

/**
 * Sends one request on a socket of its own, and returns the `ok`. Throws a Refusal.
 *
 * A frozen server would find a request in its buffer when it wakes. It cannot open a
 * socket, though, so on a fresh one the request is never sent.
 * @param {Query} request
 * @param {number} milliseconds
 */
export async function askOnce(request, milliseconds) {
  const socket = new ControlSocket();
  try {
    return await socket.ask(request, milliseconds);
  } finally {
    socket.close();
  }
}

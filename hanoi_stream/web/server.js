// Talking to the server. Addresses are relative, so the page also works under a prefix.
//
// A frozen server closes no socket, and a page cannot send pings. So every wait has a
// limit, and a stream that falls quiet asks over HTTP whether the server is alive.

import { parseEvent } from "./steps.js";

/** @import { Reader, StreamEvent, Trouble } from "./types.js" */
/** @typedef {Record<string, unknown>} Query */

export const ANSWER_MS = 4000;
const QUIET_MS = 3000;

/** @type {Trouble} */
export const LOST = {
  type: "error",
  code: "unavailable",
  message: "The server cannot be reached.",
};

export const viewToken = new URLSearchParams(location.search).get("token");

/** The server's `error` event, or a lost connection, as an exception. */
export class Refusal extends Error {
  /** @param {{ code: string, message: string }} trouble */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/**
 * An address beside this page. It carries the view token, unless `token` is null.
 * @param {string} path
 * @param {Query} query
 */
export function address(path, query = {}) {
  const url = new URL(path, location.href);
  const { token = viewToken, ...others } = query;
  for (const [key, value] of Object.entries({ ...others, token })) {
    if (value != null) url.searchParams.set(key, String(value));
  }
  url.search = url.search.replaceAll("%2F", "/");
  return url;
}

/** Any answer will do: a server that reports a problem is not frozen. */
export async function isAlive() {
  try {
    const signal = AbortSignal.timeout(ANSWER_MS);
    await fetch(address("healthz"), { method: "HEAD", signal });
    return true;
  } catch {
    return false;
  }
}

/**
 * Throws a Refusal whose message is fit to be shown.
 * @param {string} path
 * @param {Query} query
 */
export async function getJson(path, query = {}) {
  try {
    const signal = AbortSignal.timeout(ANSWER_MS);
    const response = await fetch(address(path, query), { signal });
    if (response.ok) return parseEvent(await response.text());
    if (response.status === 401) throw new Refusal(unauthorized());
    const message = `The server cannot answer this (${response.statusText}).`;
    throw new Refusal({ code: "unavailable", message });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(LOST);
  }
}

/**
 * @param {string} stream Like "live/main".
 * @param {Query} puzzle
 * @returns {Reader}
 */
export function streamReader(stream, puzzle) {
  const path = `./${stream.split("/").map(encodeURIComponent).join("/")}`;
  let wasLost = false;
  return (request, onEvent) => {
    const url = address(path, { ...puzzle, ...request, encoding: "json", stack: 1 });
    const read = new Read((event) => {
      wasLost = event === LOST;
      onEvent(event);
    });
    if (wasLost) read.openIfAlive(url);
    else read.open(url);
    return () => read.close();
  };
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
    this.#socket.onmessage = ({ data }) => this.#receive(parseEvent(data));
    this.#socket.onclose = () => this.#receive(LOST);
    this.#setTimer(ANSWER_MS, () => {
      this.#socket?.close();
      this.#receive(LOST);
    });
  }

  /**
   * Browsers punish each failed socket with a longer wait, of up to a minute. Asking
   * over HTTP costs nothing, so the page is back as soon as the server is.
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
export function openSocket(url) {
  return new WebSocket(url.href.replace("http", "ws"));
}

/**
 * The server's own words are meant for programmers.
 * @returns {Trouble}
 */
function unauthorized() {
  let message = "This server is private. Ask for the full link to it.";
  if (viewToken) message = "This link is wrong or out of date. Ask for a new one.";
  return { type: "error", code: "unauthorized", message };
}

// Asking the server for one answer, where a player would follow a stream.

import { isAlive, LOST, Refusal } from "./server.js";

/** @import { Hello, Move, Reader, StreamRequest } from "./types.js" */

const RETRY_MS = 1000;

/**
 * A short stream as a whole. Throws a Refusal.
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

/**
 * Asks again for as long as the server is lost or full. Any other Refusal is thrown.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {(refusal: Refusal) => void} [onDelay]
 * @returns {Promise<T>}
 */
export async function insist(ask, onDelay) {
  while (true) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "unavailable")) throw error;
      onDelay?.(error);
    }
    await waitForServer();
  }
}

/**
 * Why there is no answer, for a pupil. The server's own words are for programmers.
 * @param {Refusal} refusal
 */
export function plainly({ code, message }) {
  if (code === "unauthorized" || message === LOST.message) return message;
  return "The server cannot answer now. Try again in a moment.";
}

/** It asks over HTTP, since browsers punish each socket that fails. */
export async function waitForServer() {
  do {
    // The jitter keeps a class from coming back all at once.
    const milliseconds = RETRY_MS * (0.5 + Math.random());
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  } while (!(await isAlive()));
}

// Requests to the server's /control.

import { ANSWER_MS, address, LOST, openSocket, Refusal } from "./server.js";
import { parseEvent } from "./steps.js";

/** @import { Query } from "./server.js" */

/** A socket that stays open between requests, and is opened anew once it is lost. */
export class ControlSocket {
  /** @type {WebSocket | null} */
  #socket = null;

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

  close() {
    this.#socket?.close();
    this.#socket = null;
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
      socket.onclose = () => resolve(LOST);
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
export async function control(request, milliseconds) {
  const socket = new ControlSocket();
  try {
    return await socket.ask(request, milliseconds);
  } finally {
    socket.close();
  }
}

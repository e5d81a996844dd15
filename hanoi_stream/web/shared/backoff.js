// How long to wait after a failure. Every part of the page that tries again uses this.

const FIRST_SECONDS = 1;
const GROWTH = 1.25;
// A class is waiting, so the page must be back almost as soon as the server is.
const LONGEST_SECONDS = 1.5;

/** The pauses between tries. They grow with each failure in a row. */
export class Backoff {
  #seconds = FIRST_SECONDS;

  /** Returns the next pause, in seconds. */
  next() {
    // The random share keeps a class from coming back all at once.
    const pause = this.#seconds * (0.5 + 0.5 * Math.random());
    this.#seconds = Math.min(this.#seconds * GROWTH, LONGEST_SECONDS);
    return pause;
  }

  /** Waits for the length of the next pause. */
  wait() {
    return sleep(this.next());
  }

  /** Call this after a success, so that the next pause is short again. */
  reset() {
    this.#seconds = FIRST_SECONDS;
  }
}

/** @param {number} seconds */
export function sleep(seconds) {
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}

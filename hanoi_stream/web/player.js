// What the page shows, and what its controls do. Steps are BigInts.
//
// The player keeps one move. Seeking, stepping and resuming each open the stream again with another
// `since`, so a paused page holds no connection.

import { read, Trouble } from "./server.js";

const FPS = 30, DEFAULT_RATE = 2, SLOWEST = 1 / 16, FASTEST = 1e9, MAX_STEP = 2n ** 64n - 1n;
const REWOUND_FRAME = 100, RETRY = 1000, SUCCESSOR = 3000; // milliseconds

const clamp = (value, low, high) => (value < low ? low : value > high ? high : value);

export class Player {
  mode = "playing"; // or "paused", or "live"
  hello = null;
  step = 0n;
  pegs = null;
  move = null; // the one that led to `step`
  clock = null;
  end = null;
  trouble = null;
  replaced = false;
  rate = null; // moves a second, or else `speed` times the recorded timing
  speed = 1;

  #stream; #puzzle; #changed; #startAt;
  #id = null;
  #wanted = 0n;
  #reached = 0n;
  #job = new AbortController();
  #tell = () => {};

  /** With `startAt` it opens paused at that step. `changed` is called when there is something to draw. */
  constructor(stream, puzzle, startAt, changed) {
    [this.#stream, this.#puzzle, this.#startAt, this.#changed] = [stream, puzzle, startAt, changed];
  }

  get first() { return this.hello?.first ?? 0n; }
  get last() { return this.hello?.total ?? MAX_STEP; }
  /** The last step that is known to exist; a followed recording has no total. */
  get farthest() { return this.hello?.total ?? this.#reached; }
  /** Paused, by this viewer or by the presenter. */
  get still() { return this.mode === "paused" || (this.mode === "live" && !!this.clock?.paused && !this.end); }

  toggle() {
    if (this.mode !== "paused" && !this.end) return this.stepBy(0n);
    if (this.#wanted >= this.last) this.#wanted = this.first;
    this.#switch("playing");
  }

  stepBy(moves) { this.goTo(this.#wanted + moves); }

  goTo(step) {
    this.#wanted = clamp(step, this.first, this.last);
    this.#switch("paused");
  }

  goLive() { if (this.hello?.live) this.#switch("live"); }

  speedBy(factor) {
    const which = this.rate ? "rate" : "speed";
    this[which] = clamp(this[which] * factor, SLOWEST, FASTEST);
    if (this.mode === "playing" || (this.mode === "live" && factor < 1)) this.#switch("playing");
    this.#changed();
  }

  #switch(mode) {
    // A seek under way may finish, or a dragged scrubber would show nothing until it is let go.
    if (mode !== "paused" || this.mode !== "paused") this.#job.abort();
    this.mode = mode;
    this.replaced = false;
    this.#tell();
    this.#changed();
  }

  async run() {
    for (;;) {
      const told = new Promise((resolve) => (this.#tell = resolve));
      this.#job = new AbortController();
      try {
        if (this.#id === null) await this.#begin();
        if (this.mode === "paused") await this.#fetch(this.#wanted);
        else await (this.mode === "live" ? this.#follow() : this.#play());
        await told;
      } catch (error) {
        if (error instanceof Trouble) await this.#recover(error, told);
        else if (!this.#job.signal.aborted) throw error;
      }
    }
  }

  async #recover(trouble, told) {
    if (trouble.code === "replaced") {
      [this.#id, this.#startAt, this.replaced] = [null, null, true];
      return;
    }
    this.trouble = trouble;
    const passing = trouble.code === "unavailable" || trouble.code === "not-found";
    if (!passing) [this.mode, this.#wanted] = ["paused", this.step];
    this.#changed();
    // The jitter keeps an audience from coming back all at once.
    await (passing ? new Promise((wake) => setTimeout(wake, RETRY * (0.5 + Math.random()))) : told);
  }

  async #begin() {
    let hello, delay = 0;
    this.clock = null;
    await this.#read({ limit: 0 }, (event) => {
      if (event.type === "hello") hello = event;
      if (event.type === "clock") this.clock = event;
    });
    if (!hello.live) await this.#read({ limit: 1 }, (event) => (delay = event.delay ?? delay));
    // Moves without delays would be over before anybody saw them.
    this.rate = this.clock?.rate ?? (delay ? null : DEFAULT_RATE);
    [this.hello, this.#id, this.#reached] = [hello, hello.id, hello.step];
    this.mode = hello.live ? "live" : "playing";
    this.#show(hello.step, hello.pegs, null);
    if (this.#startAt !== null) [this.mode, this.#wanted] = ["paused", clamp(this.#startAt, this.first, this.last)];
  }

  async #play() {
    if (this.#wanted !== this.step) await this.#fetch(this.#wanted);
    if (!this.hello.live) {
      return this.#watch({ since: this.step, fps: FPS, rate: this.rate, speed: this.rate ? null : this.speed });
    }
    // A session sends its past at full speed, so a rewound viewer keeps its own time.
    const began = performance.now(), start = this.step;
    while (this.step < this.last) {
      await this.#sleep(REWOUND_FRAME);
      const moves = BigInt(Math.floor(((performance.now() - began) / 1000) * this.rate));
      const due = clamp(start + moves, start, this.last);
      if (due > this.step && (await this.#fetch(due)) < due) this.#switch("live");
    }
  }

  async #follow() {
    await this.#watch({ since: clamp((await this.#present()) - 1n, this.first, this.last), fps: FPS });
    for (;;) { // a finished session may be made anew
      await this.#sleep(SUCCESSOR);
      await this.#present();
    }
  }

  async #present() {
    return (this.#reached = (await this.#read({ limit: 0 }, () => {})).step);
  }

  /** Shows the move that leads to `step`, or a session's latest if that is earlier. */
  async #fetch(step) {
    if (this.hello.live && step > this.#reached) {
      const present = await this.#present();
      [step, this.#wanted] = [step, this.#wanted].map((each) => clamp(each, this.first, present));
    }
    const since = clamp(step - 1n, this.first, step);
    await this.#watch({ since, limit: step - since });
    return step;
  }

  #watch(parameters) {
    return this.#read({ ...parameters, stack: 1 }, (event) => {
      if (event.type === "hello") {
        this.hello = event;
        if (parameters.limit === 0n) this.#show(event.step, event.pegs, null);
      } else if (event.type === "move") {
        this.#show(event.step, event.after, event);
      } else if (event.type === "clock") {
        this.clock = event;
        if (this.mode === "live") this.rate = event.rate;
      } else if (event.type === "end" && event.reason !== "limit") {
        this.end = event;
      }
    });
  }

  #read(parameters, take) {
    const all = { ...this.#puzzle, id: this.#id, rate: 0, ...parameters };
    return read(this.#stream, all, this.#job.signal, (event) => {
      this.trouble = null;
      take(event);
      this.#changed();
    });
  }

  #show(step, pegs, move) {
    [this.step, this.pegs, this.move, this.end] = [step, pegs, move, null];
    if (step > this.#reached) this.#reached = step;
    if (this.mode !== "paused") this.#wanted = step;
    this.#changed();
  }

  #sleep(milliseconds) {
    const { signal } = this.#job;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.onabort = () => reject(signal.reason);
      setTimeout(resolve, milliseconds);
    });
  }
}

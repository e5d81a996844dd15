// Copies a game to the server, where others can watch it.
//
// The player never waits for the server. A move is made and saved in the tab first, and
// the game's seat counts how many moves the server has confirmed. The rest are sent in
// order, each with its step. The server takes a step only once, so after a reload or a
// lost connection it is safe to send a move again.
//
// If the server has other moves, the game was played in a second tab. Those are the
// moves that the audience has seen, so this tab takes them over.

import { insist, Refusal, viewToken } from "#web/net/http.js";
import { ControlSocket, readAll, streamReader } from "#web/net/sockets.js";
import { puzzleFields } from "#web/shared/rules.js";
import { randomId, recall, remember } from "#web/shared/storage.js";

/** @import { Query } from "#web/net/http.js" */
/** @import { HandGame } from "#web/play/game.js" */
/** @import { Route } from "#web/shared/rules.js" */
/**
 * @typedef {object} Seat A game's place on the server.
 * @property {string} name
 * @property {string} key
 * @property {string} id
 * @property {number} sent How many moves the server has.
 * @property {boolean} hasEnded Whether it has the end too.
 */
/** @typedef {"adopted" | "removed" | null} News */

export class Publisher {
  /** Whether moves are waiting for a server that does not take them now. */
  isStalled = false;

  #game;
  #onChange;
  #socket = new ControlSocket();
  #freshKey = randomId();
  /** @type {(Route & { step: number })[]} Illegal moves, for the server to count. */
  #attempts = [];
  /** @type {Promise<void> | null} */
  #sending = null;

  /**
   * @param {HandGame} game
   * @param {(news: News) => void} onChange
   */
  constructor(game, onChange) {
    this.#game = game;
    this.#onChange = onChange;
  }

  /**
   * Takes a seat under this name. Throws a Refusal.
   *
   * The browser keeps a name's key. So it is safe to try again, and whoever closed the
   * tab gets back into an unfinished game by giving the same name.
   * @param {string} name
   */
  async join(name) {
    const game = this.#game;
    const key = recall("localStorage", `key ${name}`) ?? this.#freshKey;
    remember("localStorage", `key ${name}`, key);
    const puzzle = puzzleFields(game.start, game.goal);
    const request = { type: "create", session: name, game: true, key, ...puzzle };
    const ok = await this.#socket.ask({ ...request, token: viewToken });
    if (ok.ended) throw new Refusal({ code: "exists", message: "That game is over." });
    if (ok.step > 0n && game.step > 0) {
      throw new Refusal({ code: "begun", message: "One of two games would be lost." });
    }

    const seat = { name, key, id: ok.id, sent: 0, hasEnded: false };
    if (ok.step > 0n) await this.#adoptServersMoves(seat);
    game.seat = seat;
    game.save();
    this.#freshKey = randomId();
    this.#onChange(null);
  }

  /** @param {Route} route */
  noteIllegal(route) {
    this.#attempts.push({ ...route, step: this.#game.step + 1 });
  }

  /** Sends what the server lacks, and resolves when it has it all. */
  async catchUp() {
    if (this.#isBehind) this.#sending ??= this.#sendAll();
    await this.#sending;
  }

  get #isBehind() {
    const { seat, step, isOver } = this.#game;
    if (seat === null || seat.hasEnded) return false;
    return seat.sent < step || isOver || this.#attempts.length > 0;
  }

  async #sendAll() {
    const game = this.#game;
    while (game.seat && this.#isBehind) {
      const { seat } = game;
      try {
        await insist(
          () => this.#sendOrAdopt(seat),
          () => this.#setStalled(true),
        );
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        game.seat = null;
        this.#onChange("removed");
      }
      game.save();
      this.#setStalled(false);
    }
    // An open socket takes one of the server's places.
    if (game.seat === null || game.seat.hasEnded) this.#socket.close();
    this.#sending = null;
  }

  /** @param {Seat} seat */
  async #sendOrAdopt(seat) {
    try {
      await this.#sendNext(seat);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "conflict") await this.#adoptServersMoves(seat);
      else throw error;
    }
  }

  /** @param {Seat} seat */
  async #sendNext(seat) {
    const step = seat.sent + 1;
    if (this.#attempts[0]?.step === step) {
      await this.#sendAttempt(seat);
    } else if (step <= this.#game.step) {
      const { from, to, undo } = this.#game.moves[step - 1];
      if (undo) await this.#ask(seat, { type: "undo", step });
      else await this.#ask(seat, { type: "move", from, to, step });
      seat.sent = step;
    } else if (this.#game.isOver) {
      await this.#ask(seat, { type: "end", step: seat.sent });
      seat.hasEnded = true;
    }
  }

  /**
   * Sends the oldest illegal move. It is never repeated, or the server would count it
   * twice.
   * @param {Seat} seat
   */
  async #sendAttempt(seat) {
    try {
      await this.#ask(seat, { type: "move", ...this.#attempts.shift() });
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "illegal")) throw error;
    }
  }

  /** @param {Seat} seat */
  async #adoptServersMoves(seat) {
    const reader = streamReader(`live/${seat.name}`, { token: seat.key, id: seat.id });
    const { hello } = await readAll(reader, { limit: 0n });
    const { moves } = await readAll(reader, { since: 0n, limit: hello.step });
    seat.sent = moves.length;
    seat.hasEnded = hello.total !== null;
    this.#attempts = [];
    this.#game.adopt(moves, seat.hasEnded);
    this.#onChange("adopted");
  }

  /**
   * @param {Seat} seat
   * @param {Query} request
   */
  #ask({ name, key, id }, request) {
    return this.#socket.ask({ ...request, session: name, token: key, id });
  }

  /** @param {boolean} isStalled */
  #setStalled(isStalled) {
    if (isStalled === this.isStalled) return;
    this.isStalled = isStalled;
    this.#onChange(null);
  }
}

// Playing by hand: opening a game, and what each move, button and key does.

import {
  describeRefusal,
  insist,
  isAlive,
  LOST,
  Refusal,
  waitForServer,
} from "#web/net/http.js";
import { readAll, streamReader } from "#web/net/sockets.js";
import { advise, findFirstWaste } from "#web/play/advice.js";
import { HandGame } from "#web/play/game.js";
import { Grip } from "#web/play/grip.js";
import {
  gameAddress,
  playAddress,
  replayAddress,
  solveAddress,
} from "#web/play/links.js";
import { NameForm } from "#web/play/name-form.js";
import { Publisher } from "#web/play/publisher.js";
import { askClassroom, openRoundOffer, stopOffering } from "#web/play/round-offer.js";
import { HandView, hint, NEWS, newestMove, showLines } from "#web/play/view.js";
import { byId, find } from "#web/shared/dom.js";
import { emptyPegRule, isSamePosition } from "#web/shared/rules.js";
import { randomId } from "#web/shared/storage.js";

/** @import { News } from "#web/play/publisher.js" */
/** @import { Remark } from "#web/play/view.js" */
/** @import { Route } from "#web/shared/rules.js" */
/** @import { Peg } from "#web/shared/types.js" */

const DEFAULT_DISKS = "4";

/** @param {URLSearchParams} query */
export async function openHand(query) {
  document.body.classList.add("by-hand");
  byId("hand").hidden = false;
  // The back button may wake an old copy of this page, which lacks the newest moves.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
  try {
    const game = HandGame.load(query.get("play")) ?? (await newGame(query));
    history.replaceState(null, "", gameAddress(game));
    new HandPlay(game).open();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showTrouble(error);
  }
}

/**
 * Returns a new game of the puzzle in the address. The server parses the puzzle, and
 * counts its fewest moves. If that is the round's puzzle, the game is of that round.
 * Throws a Refusal.
 * @param {URLSearchParams} query
 */
async function newGame(query) {
  const puzzle = {
    disks: query.get("disks"),
    start: query.get("start"),
    goal: query.get("goal"),
  };
  if (Object.values(puzzle).every((field) => !field)) puzzle.disks = DEFAULT_DISKS;
  const reader = streamReader("solve", puzzle);
  const { hello } = await insist(() => readAll(reader, { limit: 0n }), showTrouble);
  const { round } = await insist(askClassroom, showTrouble);

  const { disks, start, goal, total } = hello;
  const id = randomId().slice(0, 8);
  const game = new HandGame({ id, disks, start, goal, fewest: String(total) });
  if (round && isSamePosition(round.start, start) && isSamePosition(round.goal, goal)) {
    game.round = { number: round.number, hints: round.hints };
    stopOffering(round);
  }
  game.save();
  return game;
}

/** @param {Refusal} refusal */
function showTrouble(refusal) {
  let text = describeRefusal(refusal);
  if (refusal.code === "bad-request") text = "The puzzle in this link is not possible.";
  showLines([{ tone: "bad", text }]);
}

const FLIGHT_SECONDS = 0.25;

/** @type {Record<string, Peg>} */
const PEG_KEYS = { a: "A", b: "B", c: "C", 1: "A", 2: "B", 3: "C" };
/** @type {Record<string, string>} The button that each key stands for. */
const BUTTON_KEYS = { u: "undo", backspace: "undo", h: "hint", s: "solve-rest" };

class HandPlay {
  #game;
  #screen;
  #publisher;
  #grip;
  /** @type {Remark} */
  #remark = { tone: "", text: "" };
  #nameForm;
  #canJoin = false;
  #shouldJoin;

  /** @param {HandGame} game */
  constructor(game) {
    this.#game = game;
    this.#screen = new HandView(game);
    this.#publisher = new Publisher(game, (news) => this.#hear(news));
    this.#nameForm = new NameForm(game, this.#publisher, () => this.#playAgain());
    // A game that was played unwatched, or was deleted, is shown only when asked.
    this.#shouldJoin = game.step === 0;
    this.#grip = new Grip(byId("pegs"), {
      lift: (peg) => this.#lift(peg),
      put: (route, isDropped) => this.#move(route, isDropped),
      putBack: () => this.#say({ tone: "", text: "You put the disk back." }),
      carry: () => this.#draw(),
    });
  }

  open() {
    const game = this.#game;
    byId("undo").onclick = () => this.#undo();
    byId("hint").onclick = () => this.#hint();
    byId("solve-rest").onclick = () => this.#showSolve();
    byId("give-up").onclick = () => this.#giveUp();
    byId("replay").onclick = () => this.#leave(replayAddress(game));
    byId("see-waste").onclick = () =>
      this.#leave(replayAddress(game, game.waste?.step));
    byId("again").onclick = () => this.#playAgain();
    byId("round-link").onclick = (event) => this.#followLink(event);
    addEventListener("keydown", (event) => this.#press(event));
    this.#afterChange();
    openRoundOffer(() => this.#askClassroom());
  }

  /** Asks how the class stands, and whether the server still has this game. */
  async #askClassroom() {
    const { seat } = this.#game;
    const classroom = await askClassroom({ player: seat?.player });
    const isGone = seat && classroom.games?.includes(seat.id) === false;
    if (isGone && seat === this.#game.seat) await this.#publisher.checkSeat(seat);
    this.#canJoin = classroom.players > 0;
    if (this.#canJoin && this.#shouldJoin) {
      this.#shouldJoin = await this.#nameForm.joinAsBefore();
    }
    this.#drawSeat();
    return classroom;
  }

  #playAgain() {
    this.#leave(playAddress(this.#game.start, this.#game.goal));
  }

  /** @param {MouseEvent} event */
  #followLink(event) {
    event.preventDefault();
    this.#leave(new URL(find("#round-link", HTMLAnchorElement).href));
  }

  #showSolve() {
    if (!this.#game.allowsHints) return;
    this.#game.count("hints");
    this.#leave(solveAddress(this.#game));
  }

  /** @param {Peg} peg */
  #lift(peg) {
    const disk = this.#game.pegs[peg].at(-1);
    if (disk === undefined) {
      this.#game.count("refused");
      this.#say({ tone: "bad", text: `Not allowed: ${emptyPegRule(peg)}.` });
      return false;
    }
    // A hint's arrow stays while it is being followed.
    let { arrow } = this.#remark;
    if (!arrow?.isLegal || arrow.from !== peg) arrow = undefined;
    this.#say({
      tone: "",
      text: `You hold disk ${disk} from ${peg}. Where to?`,
      arrow,
    });
    return true;
  }

  /**
   * @param {Route} route
   * @param {boolean} isDropped Whether the disk was dragged, and so needs no flight.
   */
  #move(route, isDropped) {
    const rule = this.#game.move(route);
    if (rule === null) {
      this.#afterChange(isDropped ? 0 : FLIGHT_SECONDS);
      return;
    }
    const arrow = { ...route, isLegal: false };
    this.#say({ tone: "bad", text: `Not allowed: ${rule}.`, arrow });
  }

  #undo() {
    this.#grip.letGo();
    if (this.#game.undo()) this.#afterChange(FLIGHT_SECONDS);
    else this.#say({ tone: "", text: "There is no move to take back." });
  }

  async #hint() {
    const { pegs, goal, allowsHints } = this.#game;
    if (!allowsHints) return;
    const advice = await advise(pegs, goal).catch((error) => this.#showRefusal(error));
    const isOutOfDate = pegs !== this.#game.pegs || this.#game.isOver;
    if (!advice?.best || isOutOfDate) return;
    const { best, remaining } = advice;
    // A hint that is still shown tells nothing new.
    if (!this.#remark.arrow?.isLegal) this.#game.count("hints");
    if (this.#grip.peg !== best.from) this.#grip.letGo();
    const arrow = { from: best.from, to: best.to, isLegal: true };
    this.#say({ tone: "good", text: hint(best, remaining), arrow });
  }

  #giveUp() {
    if (!confirm("End this game, and see how it went?")) return;
    this.#grip.letGo();
    this.#game.giveUp();
    this.#afterChange();
  }

  /** Shows the game, sends its new moves, and judges it if it is over. */
  #afterChange(seconds = 0) {
    const game = this.#game;
    this.#say({ tone: "", text: game.isOver ? "" : newestMove(game) }, seconds);
    this.#publisher.catchUp();
    if (game.isOver && game.waste === undefined) this.#judge();
  }

  async #judge() {
    const game = this.#game;
    const { moves } = game;
    try {
      const onDelay = (/** @type {Refusal} */ refusal) => this.#showRefusal(refusal);
      const waste = await insist(() => findFirstWaste(game), onDelay);
      // The game may have taken over the server's moves meanwhile.
      if (moves !== game.moves) return;
      game.waste = waste;
      game.save();
      if (this.#remark.tone === "bad") this.#remark = { tone: "", text: "" };
      this.#draw();
    } catch (error) {
      this.#showRefusal(error);
    }
  }

  /** @param {News} news */
  #hear(news) {
    if (news === "adopted") {
      this.#grip.letGo();
      this.#afterChange();
    }
    if (news) this.#remark = { tone: "warn", text: NEWS[news] };
    this.#draw();
    this.#publisher.catchUp();
  }

  /**
   * Goes to another address once all moves are sent. If the server is lost, it says so
   * and stays.
   * @param {URL} url
   */
  async #leave(url) {
    if (this.#publisher.isStalled || !(await isAlive())) {
      this.#showRefusal(new Refusal(LOST));
      return;
    }
    await this.#publisher.catchUp();
    location.assign(url);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (this.#game.isOver || document.querySelector("dialog[open]")) return;
    let key = event.key.toLowerCase();
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (isShortcut && key === "z" && !event.shiftKey) key = "u";
    else if (isShortcut || event.repeat) return;

    if (key in PEG_KEYS) this.#grip.choose(PEG_KEYS[key]);
    else if (key in BUTTON_KEYS) byId(BUTTON_KEYS[key]).click();
    else if (key === "escape") this.#grip.putBack();
    else return;
    event.preventDefault();
  }

  /** @param {unknown} error Anything but a Refusal is thrown again. */
  #showRefusal(error) {
    if (!(error instanceof Refusal)) throw error;
    this.#say({ tone: "bad", text: describeRefusal(error) });
    if (error.message === LOST.message) this.#clearOnceServerIsBack(this.#remark);
  }

  /** @param {Remark} remark */
  async #clearOnceServerIsBack(remark) {
    await waitForServer();
    if (this.#remark === remark) this.#say({ tone: "", text: "" });
  }

  /** @param {Remark} remark */
  #say(remark, seconds = 0) {
    this.#remark = remark;
    this.#draw(seconds);
  }

  #draw(seconds = 0) {
    this.#drawSeat();
    this.#screen.drawGame(this.#grip, this.#remark, seconds);
  }

  #drawSeat() {
    const { isStalled } = this.#publisher;
    this.#screen.drawSeat({ canJoin: this.#canJoin, isStalled });
  }
}

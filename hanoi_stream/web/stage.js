// What a player shows: the caption, the boards, the notices and the open calls.

import { Board } from "./board.js";
import { byId, element, find, setText } from "./dom.js";
import { caption, counted } from "./wording.js";

/** @import { Player } from "./player.js" */
/** @import { Attempt, Call, Move, Pegs } from "./types.js" */
/** @import { Notice } from "./wording.js" */

const LONGEST_FLIGHT = 0.7; // seconds
const SHORTEST_FLIGHT = 0.08;
const MANY_DISKS = 10; // with more, a small screen has room for only one board

export class Stage {
  #before = new Board(byId("before"));
  #after = new Board(byId("after"));
  #drawnNotices = "";
  /** @type {Move | null} */
  #drawnMove = null;

  constructor() {
    new ResizeObserver(showInnermostCall).observe(byId("calls"));
  }

  /**
   * @param {Player} player
   * @param {Notice[]} notices
   */
  draw(player, notices) {
    // The notices come first, since the boards get the room that they leave.
    this.#drawNotices(notices);
    setText(byId("caption"), caption(player));
    byId("caption").className = captionTone(player);
    this.#drawCalls(player);

    const { hello, pegs, attempt } = player;
    // No recursion makes a game's moves, so its boards get the room of the calls.
    byId("viewer").classList.toggle("without-calls", hello?.game === true);
    byId("boards").hidden = pegs === null;
    if (hello === null || pegs === null) return;
    byId("boards").classList.toggle("crowded", hello.disks > MANY_DISKS && !attempt);
    if (attempt) this.#drawAttempt(pegs, attempt);
    else this.#drawMove(pegs, player);
  }

  /**
   * @param {Pegs} pegs
   * @param {Player} player
   */
  #drawMove(pegs, player) {
    const move = player.showsIllegal ? null : player.move;
    if (move && player.still) {
      labelBoards("Before", "After");
      this.#before.show({ pegs: move.before, marked: move.disk });
    } else {
      labelBoards("", "");
    }
    this.#after.show({ pegs, marked: move?.disk }, flightSeconds(player));
  }

  /**
   * @param {Pegs} pegs
   * @param {Attempt} attempt
   */
  #drawAttempt(pegs, { disk, from, to, better }) {
    const marked = disk ?? pegs[from].at(-1);
    const tried = { pegs, marked, arrow: { from, to, isLegal: false } };
    if (better === null) {
      labelBoards("", "Tried");
      this.#after.show(tried);
      return;
    }
    labelBoards("Tried", "Better");
    this.#before.show(tried);
    const arrow = { from: better.from, to: better.to, isLegal: true };
    this.#after.show({ pegs, marked: better.disk, arrow });
  }

  /** @param {Notice[]} notices */
  #drawNotices(notices) {
    // A screen reader would read them out again.
    if (JSON.stringify(notices) === this.#drawnNotices) return;
    this.#drawnNotices = JSON.stringify(notices);
    const lines = notices.map(({ tone, text }) =>
      element("p", { className: tone }, text),
    );
    byId("notices").replaceChildren(...lines);
  }

  /** @param {Player} player */
  #drawCalls(player) {
    const move = player.showsIllegal ? null : player.move;
    const calls = move?.stack ?? [];
    setText(byId("no-calls"), calls.length ? "" : whyNoCalls(player));
    if (move === this.#drawnMove) return;
    this.#drawnMove = move;
    byId("calls").replaceChildren(...calls.map(drawCall));
    showInnermostCall();
  }
}

function showInnermostCall() {
  byId("calls").scrollTop = byId("calls").scrollHeight;
}

/**
 * @param {string} left Without a label, the left board is not shown.
 * @param {string} right
 */
function labelBoards(left, right) {
  byId("before").hidden = !left;
  setText(find("#before figcaption", HTMLElement), left);
  setText(find("#after figcaption", HTMLElement), right);
}

/** @param {Player} player */
function captionTone({ showsIllegal, move }) {
  if (showsIllegal) return "bad";
  if (move && "better" in move) return "warn";
  if (move?.undo) return "undo";
  return "";
}

/**
 * A disk lands before the next one leaves. If that is too quick to see, it jumps.
 * @param {Player} player
 */
function flightSeconds(player) {
  const seconds = Math.min(LONGEST_FLIGHT, 0.8 * secondsToNextMove(player));
  return seconds < SHORTEST_FLIGHT ? 0 : seconds;
}

/** @param {Player} player */
function secondsToNextMove({ still, currentRate, keepsUpWithGame, move }) {
  // The best guess is that a game goes on as quickly as it went.
  if (keepsUpWithGame && move) return move.delay;
  if (still || !currentRate) return Infinity;
  return 1 / currentRate;
}

/** @param {Player} player */
function whyNoCalls({ pegs, move, showsIllegal }) {
  if (pegs === null) return "";
  if (move || showsIllegal) return "This move is not the shortest solve's.";
  return "The calls show with the next move.";
}

/**
 * @param {Call} call
 * @param {number} depth
 * @param {Call[]} calls
 */
function drawCall({ disks, from, to, via }, depth, calls) {
  const words = `move ${counted(disks, "disk")} from ${from} to ${to} via ${via}`;
  const item = element("li", {}, words);
  if (depth === calls.length - 1) item.setAttribute("aria-current", "step");
  item.style.setProperty("--depth", String(depth / Math.max(4, calls.length)));
  return item;
}

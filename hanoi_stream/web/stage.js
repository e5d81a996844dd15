// What a player shows: the caption, the boards and the notices.

import { Board } from "./board.js";
import { byId, element, find, setText } from "./dom.js";
import { caption, describeMoment } from "./wording.js";

/** @import { Moment } from "./frames.js" */
/** @import { Player } from "./player.js" */
/** @import { Attempt, Pegs } from "./types.js" */
/** @import { WholeCall } from "./whole-call.js" */
/** @import { Notice } from "./wording.js" */

const LONGEST_FLIGHT = 0.7; // seconds
const SHORTEST_FLIGHT = 0.08;
const MANY_DISKS = 10; // with more, a small screen has room for only one board

export class Stage {
  #before = new Board(byId("before"));
  #after = new Board(byId("after"));
  #drawnNotices = "";

  /**
   * @param {Player} player
   * @param {Notice[]} notices
   * @param {Moment | null} moment A call or return, to show in place of the move.
   * @param {WholeCall | null} wholeCall A chosen call, to show in place of both.
   */
  draw(player, notices, moment, wholeCall) {
    // The words come first, since the boards get the room that they leave.
    this.#drawNotices(notices);
    if (wholeCall?.pegs) drawCaption(wholeCall.caption, "of-call");
    else if (moment) drawCaption(describeMoment(moment), "of-call");
    else drawCaption(caption(player), captionTone(player));

    const { hello, pegs, attempt } = player;
    byId("boards").hidden = pegs === null;
    if (hello === null || pegs === null) return;
    const needsBoth = attempt || wholeCall;
    byId("boards").classList.toggle("crowded", hello.disks > MANY_DISKS && !needsBoth);
    if (wholeCall?.pegs) {
      labelBoards(wholeCall.beforeLabel, wholeCall.afterLabel);
      this.#before.show({ pegs: wholeCall.pegs.before });
      this.#after.show({ pegs: wholeCall.pegs.after });
    } else if (moment) {
      labelBoards("", "");
      this.#after.show({ pegs });
    } else if (attempt) {
      this.#drawAttempt(pegs, attempt);
    } else {
      this.#drawMove(pegs, player);
    }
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
}

/**
 * @param {string} text
 * @param {string} tone
 */
function drawCaption(text, tone) {
  setText(byId("caption"), text);
  byId("caption").className = tone;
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

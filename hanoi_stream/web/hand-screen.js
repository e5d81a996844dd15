// What the page shows of a game by hand: the board, the words and the buttons.

import { Board } from "./board.js";
import { byId, element, setText } from "./dom.js";
import { result, STALLED, score, task } from "./hand-wording.js";
import { towerPeg } from "./rules.js";
import { counted, numeral } from "./wording.js";

/** @import { Arrow } from "./board-shapes.js" */
/** @import { Grip } from "./grip.js" */
/** @import { HandGame } from "./hand-game.js" */
/** @import { Line } from "./hand-wording.js" */
/** @typedef {Line & { arrow?: Arrow }} Remark The answer to the last action. */

export class HandScreen {
  #game;
  #board = new Board(byId("hand-board"), { isPlayed: true });

  /** @param {HandGame} game */
  constructor(game) {
    this.#game = game;
    setText(byId("task"), task(game));
    byId("hand-boards").hidden = false;
    byId("hand-controls").hidden = false;
    if (towerPeg(game.goal) === null) {
      byId("goal").hidden = false;
      new Board(byId("goal")).show({ pegs: game.goal });
    }
  }

  /**
   * @param {Grip} grip
   * @param {Remark} remark
   * @param {number} seconds How long a disk that has moved travels.
   */
  drawGame(grip, remark, seconds) {
    const { pegs, isOver } = this.#game;
    const lines = isOver ? result(this.#game) : [];
    showLines([...lines, remark]);
    setText(byId("score"), score(this.#game));
    this.#drawButtons();

    const { arrow } = remark;
    const peg = grip.peg ?? arrow?.from;
    const marked = peg && pegs[peg].at(-1);
    const isLifted = grip.peg !== null;
    this.#board.show({ pegs, marked, arrow, isLifted, carriedTo: grip.point }, seconds);
    grip.draw(pegs);
  }

  /** @param {{ canJoin: boolean, isStalled: boolean }} connection */
  drawSeat({ canJoin, isStalled }) {
    const { seat, disks } = this.#game;
    const title = `${seat?.name ?? "Your game"}, ${counted(disks, "disk")}`;
    setText(byId("title"), title);
    document.title = title;

    byId("give-name").hidden = !canJoin || seat !== null;
    byId("state").hidden = seat === null;
    byId("state").className = isStalled ? "failing" : "live";
    setText(byId("state"), isStalled ? "Connecting" : "Others can watch");
    setText(byId("stalled"), isStalled ? STALLED : "");
  }

  #drawButtons() {
    const { isOver, step, waste } = this.#game;
    const hasJustEnded = isOver && byId("ending").hidden;
    byId("pegs").hidden = isOver;
    byId("playing").hidden = isOver;
    byId("ending").hidden = !isOver;
    byId("replay").hidden = step === 0;
    byId("see-waste").hidden = !waste;
    if (waste) setText(byId("see-waste"), `See move ${numeral(waste.step)}`);
    // The button that had the focus is gone.
    if (hasJustEnded) byId("ending").focus();
  }
}

/**
 * Lines that stay are left alone, so that a screen reader reads only the new ones.
 * @param {Line[]} lines
 */
export function showLines(lines) {
  const box = byId("remarks");
  const shown = lines.filter((line) => line.text !== "");
  while (box.children.length > shown.length) box.lastElementChild?.remove();
  while (box.children.length < shown.length) box.append(element("p"));
  for (const [index, { tone, text }] of shown.entries()) {
    box.children[index].className = tone;
    setText(box.children[index], text);
  }
}

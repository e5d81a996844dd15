// The panel's two lists: the lines of the source, and the rows of the call tree.

import { byId, element, reveal, setText } from "#web/shared/dom.js";
import { numeral, printable } from "#web/shared/words.js";

/** @import { Row } from "#web/calls/tree.js" */

// A longer source shows only so many lines, around the present one.
const MOST_LINES = 2000;
const LONGEST_LINE = 500;

/** A program's source on the page, with the line of each open call marked. */
export class SourceView {
  #list = byId("source");
  #source = "";
  /** @type {string[]} */
  #lines = [];
  /** @type {Map<number, HTMLElement>} By line number. */
  #items = new Map();
  #drawnMarks = "";
  /** @type {HTMLElement | undefined} */
  #inView;

  constructor() {
    new ResizeObserver(() => this.#reveal()).observe(this.#list);
  }

  /**
   * @param {string} source
   * @param {number[]} open The lines of the open calls, outermost first.
   * @param {number | null} wrong The line that is to blame.
   */
  draw(source, open, wrong) {
    const present = open.at(-1);
    const focus = wrong ?? present ?? 1;
    if (source !== this.#source) {
      this.#source = source;
      this.#lines = source.trimEnd().split(/\r\n|\r|\n/);
      this.#fill(focus);
    } else if (!this.#items.has(focus) && this.#lines[focus - 1] !== undefined) {
      this.#fill(focus);
    }

    const marks = `${open} ${wrong}`;
    if (marks === this.#drawnMarks) return;
    this.#drawnMarks = marks;
    for (const [number, item] of this.#items) {
      item.classList.toggle("open", open.includes(number));
      item.classList.toggle("wrong", number === wrong);
      if (number === present) item.setAttribute("aria-current", "step");
      else item.removeAttribute("aria-current");
    }
    this.#inView = this.#items.get(focus);
    this.#reveal();
  }

  /** @param {number} middle */
  #fill(middle) {
    const count = this.#lines.length;
    const skipped = Math.max(0, Math.min(middle - MOST_LINES / 2, count - MOST_LINES));
    const shown = this.#lines.slice(skipped, skipped + MOST_LINES);
    this.#items.clear();
    for (const [index, line] of shown.entries()) {
      const number = skipped + index + 1;
      const code = element("code", {}, shorten(line));
      const item = element("li", {}, code);
      item.dataset.line = String(number);
      this.#items.set(number, item);
    }
    this.#list.style.setProperty("--digits", String(String(count).length));
    this.#list.replaceChildren(...this.#items.values());
    this.#drawnMarks = "";
  }

  #reveal() {
    if (this.#inView) reveal(this.#inView, this.#list);
  }
}

/** @param {string} line */
function shorten(line) {
  const ellipsis = line.length > LONGEST_LINE ? "…" : "";
  return printable(line.slice(0, LONGEST_LINE)) + ellipsis;
}

/** @typedef {(row: Row) => void} RowAction */

/**
 * The rows of the call tree on the page.
 *
 * A row keeps its element for as long as it shows. Otherwise a click or the keyboard's
 * focus would be lost at each move.
 */
export class TreeView {
  #list = byId("calls");
  #onChoose;
  #onFold;
  /** @type {Map<string, RowView>} */
  #views = new Map();
  #currentKey = "";

  /**
   * @param {RowAction} onChoose
   * @param {RowAction} onFold
   */
  constructor(onChoose, onFold) {
    this.#onChoose = onChoose;
    this.#onFold = onFold;
    new ResizeObserver(() => this.#revealCurrent()).observe(this.#list);
  }

  /** @param {Row[]} rows */
  draw(rows) {
    const keys = new Set(rows.map(({ key }) => key));
    for (const [key, view] of this.#views) {
      if (keys.has(key)) continue;
      view.item.remove();
      this.#views.delete(key);
    }

    const open = rows.filter(({ state }) => state === "open");
    const current = open.findLast(({ part }) => part.kind === "call");
    // Rows that are read later may push the current one out of sight.
    const hasGrown = rows.length > this.#views.size && !this.#list.matches(":hover");
    for (const [index, row] of rows.entries()) {
      const view = this.#viewOf(row);
      view.draw(row, row === current);
      const occupant = this.#list.children.item(index);
      if (occupant !== view.item) this.#list.insertBefore(view.item, occupant);
    }
    const levels = Math.max(0, ...rows.map(({ level }) => level));
    this.#list.style.setProperty("--levels", String(levels + 1));

    const currentKey = open.at(-1)?.key ?? "";
    const hasMoved = currentKey !== this.#currentKey;
    this.#currentKey = currentKey;
    if (hasMoved || (hasGrown && !this.#hasFocus)) this.#revealCurrent();
  }

  get #hasFocus() {
    return this.#list.contains(document.activeElement);
  }

  /** @param {Row} row */
  #viewOf(row) {
    const view =
      this.#views.get(row.key) ?? new RowView(row, this.#onChoose, this.#onFold);
    this.#views.set(row.key, view);
    return view;
  }

  #revealCurrent() {
    const view = this.#views.get(this.#currentKey);
    if (view) reveal(view.item, this.#list);
  }
}

class RowView {
  #row;
  #fold = element("button", { className: "fold" });
  #label = element("button", { className: "label", dir: "ltr" });
  item = element("li", {}, this.#fold, this.#label);

  /**
   * @param {Row} row
   * @param {RowAction} onChoose
   * @param {RowAction} onFold
   */
  constructor(row, onChoose, onFold) {
    this.#row = row;
    const onLabel = row.part.kind === "group" ? onFold : onChoose;
    this.#fold.onclick = () => onFold(this.#row);
    this.#label.onclick = () => onLabel(this.#row);
  }

  /**
   * @param {Row} row
   * @param {boolean} isCurrent
   */
  draw(row, isCurrent) {
    this.#row = row;
    const { part, level, state, isUnfolded } = row;
    const text = printable(part.text);
    this.item.className = `is-${part.kind} ${state}`;
    this.item.style.setProperty("--level", String(level));
    this.item.setAttribute("aria-level", String(level + 1));
    if (isCurrent) this.item.setAttribute("aria-current", "step");
    else this.item.removeAttribute("aria-current");

    this.#fold.disabled = !part.hasParts;
    this.#fold.setAttribute("aria-label", `Inside ${text}`);
    this.#fold.setAttribute("aria-expanded", String(isUnfolded));
    setText(this.#label, text);
    this.#label.title = `${text}, from move ${numeral(part.since + 1n)}`;
  }
}

// A program's source on the page, with the line of each open call marked.

import { byId, element, reveal } from "./dom.js";
import { printable } from "./wording.js";

// A longer source shows only so many lines, around the present one.
const MOST_LINES = 2000;
const LONGEST_LINE = 500;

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

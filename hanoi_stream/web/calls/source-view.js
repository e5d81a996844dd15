// A program's source on the page, with the line of each open call marked.

import { tokenLines } from "#web/calls/colours.js";
import { byId, element, reveal } from "#web/shared/dom.js";
import { printable } from "#web/shared/words.js";

/** @import { Token } from "#web/calls/colours.js" */

// A longer source shows only so many lines, around the present one.
const MOST_LINES = 2000;
const LONGEST_LINE = 500;

export class SourceView {
  #list = byId("source");
  #source = "";
  /** @type {Token[][]} */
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
   * @param {string} language
   */
  load(source, language) {
    if (source === this.#source) return;
    this.#source = source;
    this.#lines = tokenLines(source.trimEnd().replace(/\r\n?/g, "\n"), language);
    this.#items.clear();
  }

  /**
   * @param {number[]} open The lines of the open calls, outermost first.
   * @param {number[]} wrong The lines that are to blame.
   */
  draw(open, wrong) {
    const present = open.at(-1);
    const focus = present ?? wrong[0] ?? 1;
    const isMissing = !this.#items.has(focus) && this.#lines[focus - 1] !== undefined;
    if (isMissing || this.#items.size === 0) this.#fill(focus);

    const marks = `${open} ${wrong}`;
    if (marks === this.#drawnMarks) return;
    this.#drawnMarks = marks;
    for (const [number, item] of this.#items) {
      item.classList.toggle("open", open.includes(number));
      item.classList.toggle("wrong", wrong.includes(number));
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
    for (const [index, tokens] of shown.entries()) {
      const number = skipped + index + 1;
      const item = element("li", {}, drawLine(tokens));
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

/** @param {Token[]} tokens */
function drawLine(tokens) {
  const code = element("code");
  let room = LONGEST_LINE;
  for (const { kind, text } of tokens) {
    const shown = printable(text.slice(0, room)) + (text.length > room ? "…" : "");
    code.append(kind ? element("span", { className: kind }, shown) : shown);
    room -= text.length;
    if (room < 0) break;
  }
  // The rest of a line that is wrapped hangs under its beginning.
  const blank = /^\s*/.exec(code.textContent ?? "")?.[0] ?? "";
  code.style.setProperty("--indent", String(blank.replaceAll("\t", "  ").length));
  return code;
}

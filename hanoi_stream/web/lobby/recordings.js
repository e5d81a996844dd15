// The list of recordings: the newest first, a page at a time, with a search.

import { StreamList } from "#web/lobby/stream-list.js";
import { byId, find, setText } from "#web/shared/dom.js";
import { counted, numeral } from "#web/shared/words.js";

/** @import { Entry } from "#web/lobby/stream-list.js" */
/** @import { Waste } from "#web/shared/types.js" */
/**
 * @typedef {object} Facts
 * @property {string} status
 * @property {number} modified In Unix time.
 * @property {bigint} first
 * @property {bigint | null} total
 * @property {string | null} ended
 * @property {Waste | null} first_wasteful
 */
/** @typedef {Entry & Facts} Recording */

const PAGE = 8;
const DATES = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
});

export class Recordings {
  #list = new StreamList("recordings", "recordings", describe);
  #search = find("#search", HTMLInputElement);
  /** @type {{ recording: Recording, words: string }[]} */
  #all = [];
  #skipped = 0;

  constructor() {
    this.#search.oninput = () => this.#turnTo(0);
    byId("newer").onclick = () => this.#turnTo(this.#skipped - PAGE);
    byId("older").onclick = () => this.#turnTo(this.#skipped + PAGE);
  }

  /** @param {Recording[]} recordings */
  show(recordings) {
    this.#all = [...recordings]
      .sort((one, other) => other.modified - one.modified)
      .map((each) => ({
        recording: each,
        words: fold(`${each.name} ${describe(each)}`),
      }));
    this.#turnTo(this.#skipped);
  }

  /** @param {number} skipped */
  #turnTo(skipped) {
    const wanted = fold(this.#search.value).split(/\s+/);
    const found = this.#all.filter(({ words }) =>
      wanted.every((each) => words.includes(each)),
    );
    const lastPage = Math.floor((found.length - 1) / PAGE);
    this.#skipped = Math.max(0, Math.min(skipped, lastPage * PAGE));
    const shown = found.slice(this.#skipped, this.#skipped + PAGE);
    this.#list.show(shown.map(({ recording }) => recording));

    const end = this.#skipped + shown.length;
    const place = `${numeral(this.#skipped + 1)} to ${numeral(end)} of ${numeral(found.length)}`;
    setText(byId("page-place"), place);
    setText(byId("recordings-none"), this.#all.length ? "None matches." : "None yet.");
    this.#search.hidden = this.#all.length <= PAGE && this.#search.value === "";
    byId("pager").hidden = found.length <= PAGE;
    byId("newer").toggleAttribute("disabled", this.#skipped === 0);
    byId("older").toggleAttribute("disabled", end === found.length);
  }
}

/**
 * Returns text as a search compares it, without capitals and accents.
 * @param {string} text
 */
function fold(text) {
  return text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
}

/** @param {Recording} recording */
function describe(recording) {
  return `${outcome(recording)}\n${DATES.format(1000 * recording.modified)}`;
}

/** @param {Recording} recording */
function outcome({ disks, first, total, status, ended, first_wasteful }) {
  if (status === "damaged") return "damaged";
  if (status === "newer") return "made by a newer version of hanoi-stream";
  if (total === null) return `${counted(disks, "disk")}, being recorded`;
  const size = `${counted(disks, "disk")}, ${counted(total - first, "move")}`;
  if (status === "unfinished") return `${size}, unfinished`;
  if (ended === "illegal") return `${size}, then an illegal one`;
  if (ended !== "solved") return `${size}, stopped short`;
  return `${size}, solved${first_wasteful ? " by a detour" : ""}`;
}

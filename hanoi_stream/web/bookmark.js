// The viewer's place in a stream: in the address, across a reload, and as a link.
//
// The address names a step only while the page is paused, since a link with a step
// opens paused. The browser's history entry keeps the rest, which only a reload needs.

import { element, find } from "./dom.js";
import { address } from "./server.js";
import { parseStep } from "./steps.js";
import { toast } from "./toast.js";

/** @import { Player } from "./player.js" */
/** @import { Query } from "./server.js" */
/** @import { PlayerOptions } from "./types.js" */

const SAVE_MS = 350; // Safari allows 100 changes of the history in 30 seconds

/**
 * @param {URLSearchParams} query
 * @returns {PlayerOptions}
 */
export function savedPlace(query) {
  return history.state ?? { step: parseStep(query.get("step") ?? "") };
}

export class Bookmark {
  #player;
  #stream;
  #link = find("#link", HTMLAnchorElement);
  #saved = "";

  /**
   * @param {Player} player
   * @param {Query} stream What the address needs to name the stream.
   */
  constructor(player, stream) {
    this.#player = player;
    this.#stream = stream;
    this.#link.href = location.href;
    this.#link.onclick = (event) => this.#copyLink(event);
    setInterval(() => this.#save(), SAVE_MS);
  }

  draw() {
    if (this.#player.pegs !== null) this.#link.href = this.#addressOf(this.#step);
  }

  /** Null for somebody who follows a session, wherever that has got to. */
  get #step() {
    return this.#player.mode === "live" ? null : this.#player.wanted;
  }

  /** @param {bigint | null} step */
  #addressOf(step) {
    return address("./", { ...this.#stream, step }).href;
  }

  #save() {
    const { pegs, mode, rate, speed, maxWait } = this.#player;
    // Until something is shown, the address that was opened is the better one.
    if (pegs === null) return;
    const playing = mode === "playing";
    const step = this.#step;
    const place = mode === "live" ? {} : { step, playing, rate, speed, maxWait };
    const summary = Object.values(place).join() + mode;
    if (summary === this.#saved) return;
    this.#saved = summary;
    history.replaceState(place, "", this.#addressOf(playing ? null : step));
  }

  /** @param {MouseEvent} event */
  async #copyLink(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const isCopied = await copy(this.#link.href);
    toast(isCopied ? "Link copied." : "Your browser does not let this page copy.");
  }
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A classroom's server is plain http, where only the older way exists.
    const box = element("textarea", { className: "unseen", readOnly: true }, text);
    document.body.append(box);
    box.select();
    const isCopied = document.execCommand("copy");
    box.remove();
    return isCopied;
  }
}

// The positions before and after a whole call, as far as the stream has them.

import { min } from "./steps.js";
import { counted, numeral, printable } from "./wording.js";

/** @import { Part } from "./call-parts.js" */
/** @import { Lookup } from "./lookup.js" */
/** @import { Player } from "./player.js" */
/** @import { Pegs } from "./types.js" */

export class WholeCall {
  /** @type {{ before: Pegs, after: Pegs } | null} Null until they have been read. */
  pegs = null;
  caption;
  beforeLabel = "Before the call";
  afterLabel = "After the call";

  #part;
  #horizon;
  #since;
  #until;

  /**
   * @param {Part} part
   * @param {bigint} horizon The last step that may be shown.
   * @param {Player} player
   */
  constructor(part, horizon, { hello, first, reached }) {
    this.#part = part;
    this.#horizon = horizon;
    this.#since = part.since;
    this.#until = part.until;
    if (part.since < first) {
      this.#since = first;
      this.beforeLabel = `At step ${numeral(first)}`;
    }

    const last = min(horizon, reached);
    // Only a later move would tell whether a program's call has returned.
    const mayGoOn = hello?.program && part.until === last && last !== hello.total;
    this.caption = printable(part.text);
    if (part.until > last || mayGoOn) {
      this.#until = last;
      this.afterLabel = `So far, at step ${numeral(last)}`;
    } else {
      this.caption += `: ${counted(part.until - part.since, "move")}`;
    }
  }

  /**
   * @param {Part} part
   * @param {bigint} horizon
   */
  isOf({ depth, since, until }, horizon) {
    const own = this.#part;
    const isSame = depth === own.depth && since === own.since && until === own.until;
    return isSame && horizon === this.#horizon;
  }

  /** @param {Lookup} lookup */
  async read(lookup) {
    try {
      const before = await lookup.pegsAt(this.#since);
      const after = await lookup.pegsAt(this.#until);
      this.pegs = { before, after };
    } catch {
      // The boards go on showing the present step.
    }
  }
}

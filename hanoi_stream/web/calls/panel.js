// The panel beside the boards, with the source and the call tree. It can be put away.

import { framesAt, PSEUDOCODE } from "#web/calls/frames.js";
import { SourceView, TreeView } from "#web/calls/lists.js";
import { Lookup } from "#web/calls/parts.js";
import { CallTree } from "#web/calls/tree.js";
import { byId, setText } from "#web/shared/dom.js";
import { max, min } from "#web/shared/steps.js";
import { recall, remember } from "#web/shared/storage.js";
import { counted, numeral, printable } from "#web/shared/words.js";

/** @import { Part } from "#web/calls/parts.js" */
/** @import { CallStepper } from "#web/calls/stepper.js" */
/** @import { Present, Row } from "#web/calls/tree.js" */
/** @import { Player } from "#web/player/player.js" */
/** @import { Hello, Pegs, Reader } from "#web/shared/types.js" */

const PHONE = "(max-width: 699px), (max-height: 499px)";

export class CallsPanel {
  /** @type {WholeCall | null} The chosen call, for the boards. */
  wholeCall = null;

  #player;
  #reader;
  #stepper;
  #onChange;
  /** "shown", "hidden", or null until somebody chooses. */
  #choice = recall("localStorage", "calls");
  #phone = matchMedia(PHONE);
  #sourceView = new SourceView();
  #treeView = new TreeView(
    (row) => this.#choose(row),
    (row) => this.#run?.tree.toggle(row),
  );
  /** @type {{ id: string, lookup: Lookup, tree: CallTree } | null} */
  #run = null;

  /**
   * @param {Player} player
   * @param {Reader} reader
   * @param {CallStepper} stepper
   * @param {() => void} onChange
   */
  constructor(player, reader, stepper, onChange) {
    this.#player = player;
    this.#reader = reader;
    this.#stepper = stepper;
    this.#onChange = onChange;
    this.#phone.onchange = onChange;
  }

  toggle() {
    if (this.#player.hello?.game) return;
    this.#choice = this.#isWanted ? "hidden" : "shown";
    remember("localStorage", "calls", this.#choice);
    this.#stepper.leave();
    this.#onChange();
  }

  draw() {
    const { hello } = this.#player;
    // No recursion makes a game's moves.
    const isShown = this.#isWanted && !hello?.game;
    byId("show-calls").hidden = hello?.game === true;
    byId("show-calls").setAttribute("aria-expanded", String(isShown));
    byId("viewer").classList.toggle("with-calls", isShown);
    byId("viewer").classList.toggle("with-program", hello?.program !== undefined);
    byId("recursion").hidden = !isShown;
    if (!isShown || hello === null) {
      this.wholeCall = null;
      return;
    }

    const present = this.#present;
    const { lookup, tree } = this.#runOf(hello);
    const rows = tree.rows(present);
    this.#drawSource(hello, present);
    this.#treeView.draw(rows);
    const why = this.#hasOnlySource ? "" : whyNoCalls(hello, present, rows);
    setText(byId("no-calls"), why);

    const part = this.#findChosen(rows);
    if (!part) {
      this.wholeCall = null;
    } else if (!this.wholeCall?.isOf(part, tree.horizon)) {
      this.wholeCall = new WholeCall(part, tree.horizon, this.#player);
      this.wholeCall.read(lookup).then(this.#onChange);
    }
  }

  /** Whether to show the panel. By default a phone keeps its room for any moves. */
  get #isWanted() {
    if (this.#choice === null) return !this.#phone.matches || this.#hasOnlySource;
    return this.#choice === "shown";
  }

  /** Whether it is a program that made no move, not even an illegal one. */
  get #hasOnlySource() {
    const { hello } = this.#player;
    return !!hello?.program && hello.total === 0n && !hello.first_illegal;
  }

  /** @returns {Present} */
  get #present() {
    const { step, move, ending, showsIllegal } = this.#player;
    const { moment } = this.#stepper;
    if (showsIllegal && !moment) return { step: step + 1n, event: ending, moment };
    return { step, event: move, moment };
  }

  /**
   * Returns this run's lookup and tree. They are made anew when the run is replaced.
   * @param {Hello} hello
   */
  #runOf({ id }) {
    if (this.#run?.id !== id) {
      const lookup = new Lookup(this.#player, this.#reader);
      const tree = new CallTree(this.#player, lookup, this.#onChange);
      this.#run = { id, lookup, tree };
    }
    return this.#run;
  }

  /**
   * @param {Hello} hello
   * @param {Present} present
   */
  #drawSource({ program, blame }, { step, event, moment }) {
    const frames = moment?.frames ?? framesAt(event) ?? [];
    const lines = frames.map(({ line }) => line);
    const wrong = blame?.step === step && !moment ? blame.line : null;
    setText(byId("source-name"), printable(program?.name ?? "Recursion"));
    this.#sourceView.draw(program?.source ?? PSEUDOCODE, lines, wrong);
  }

  /** @param {Row} row */
  #choose({ part: { kind, depth, since, until } }) {
    const { first } = this.#player;
    if (kind === "move") this.#stepper.choose(until);
    else this.#stepper.choose(max(since, first), { depth, since });
  }

  /** @param {Row[]} rows */
  #findChosen(rows) {
    const { chosen } = this.#stepper;
    const calls = rows.map(({ part }) => part).filter(({ kind }) => kind === "call");
    return calls.find(
      ({ depth, since, isRough }) =>
        depth === chosen?.depth && since === chosen.since && !isRough,
    );
  }
}

/**
 * @param {Hello} hello
 * @param {Present} present
 * @param {Row[]} rows
 */
function whyNoCalls({ program }, { event, moment }, rows) {
  if (event && !moment && !program && !framesAt(event)) {
    return "This move is not the shortest solve's.";
  }
  return rows.length === 0 && !event ? "The calls show with the next move." : "";
}

/** The positions before and after a whole call, as far as the stream has them. */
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

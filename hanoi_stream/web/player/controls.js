// The buttons, keys, scrubber and Go box. They command the viewer's own player, or the
// whole class if this is the presenter's page.

import { MAX_WAIT } from "#web/player/player.js";
import { paceLabel, stepLabel } from "#web/player/wording.js";
import { byId, element, find, setSwitch, setText, toast } from "#web/shared/dom.js";
import { parseStep } from "#web/shared/steps.js";
import { numeral } from "#web/shared/words.js";

/** @import { CallsPanel } from "#web/calls/panel.js" */
/** @import { CallStepper } from "#web/calls/stepper.js" */
/** @import { Player } from "#web/player/player.js" */
/** @import { Presenter } from "#web/watch/presenter.js" */

/** @type {Record<string, string>} The button that each key stands for. */
const KEYS = {
  " ": "play",
  arrowleft: "back",
  arrowright: "forward",
  pageup: "back", // a clicker sends these two
  pagedown: "forward",
  ",": "call-back",
  ".": "call-forward",
  c: "show-calls",
  home: "start",
  end: "end",
  "-": "slower",
  "+": "faster",
  "=": "faster",
  l: "go-live",
  w: "full-pauses",
};

export class Controls {
  #player;
  #presenter;
  #stepper;
  #callsPanel;
  #scrubber;
  #goBox = find("#go input", HTMLInputElement);

  /** @type {Record<string, () => void>} By the id of their button. */
  #actions = {
    play: () => this.#byMoves().toggle(),
    back: () => this.#byMoves().stepBy(-1n),
    forward: () => this.#byMoves().stepBy(1n),
    start: () => this.#byMoves().goTo(this.#player.first),
    end: () => this.#byMoves().goToEnd(),
    slower: () => this.#target.speedBy(0.5),
    faster: () => this.#target.speedBy(2),
    "call-back": () => this.#stepper.stepBy(-1),
    "call-forward": () => this.#stepper.stepBy(1),
    "show-calls": () => this.#callsPanel.toggle(),
    "show-blame": () => this.#callsPanel.showBlame(),
    "go-live": () => this.#goLive(),
    "full-pauses": () => this.#toggleFullPauses(),
  };

  /**
   * @param {Player} player
   * @param {Presenter | null} presenter
   * @param {CallStepper} stepper
   * @param {CallsPanel} callsPanel
   * @param {() => void} onChange
   */
  constructor(player, presenter, stepper, callsPanel, onChange) {
    this.#player = player;
    this.#presenter = presenter;
    this.#stepper = stepper;
    this.#callsPanel = callsPanel;
    this.#scrubber = new Scrubber((step) => this.#byMoves().goTo(step), onChange);

    for (const [id, action] of Object.entries(this.#actions)) byId(id).onclick = action;
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("click", releaseFocus, { capture: true });
    // The Go box is no form, since a notebook's frame forbids those.
    byId("go-button").onclick = () => this.#goToTypedStep();
    this.#goBox.onkeydown = ({ key }) => {
      if (key === "Enter") this.#goToTypedStep();
      if (key === "Escape") this.#leaveGoBox();
    };
  }

  draw() {
    const player = this.#player;
    const leader = this.#leader;
    setText(byId("step"), stepLabel(player));
    setText(byId("rate"), paceLabel(player));
    const isRunning = leader?.isRunning ?? (!player.still && !player.isOver);
    setText(byId("play"), isRunning ? "Pause" : "Play");
    // The thumb would jump back while the class is still on its way.
    if (!leader?.isBusy) this.#scrubber.draw(player);

    const canGoLive = player.hello?.live && !this.#presenter?.canLead;
    byId("go-live").hidden = !canGoLive;
    byId("full-pauses").hidden = !this.#hasRecordedPauses;
    setSwitch(byId("full-pauses"), player.maxWait === 0);

    const isCutOff = ["unavailable", "not-found"].includes(player.trouble?.code ?? "");
    const isReady = player.hello !== null && !isCutOff;
    for (const id of [...Object.keys(this.#actions), "scrubber", "go-button"]) {
      byId(id).toggleAttribute("disabled", !isReady || this.#isPointless(id));
    }
  }

  /** The leader, if the controls lead the class, or else null. */
  get #leader() {
    return this.#presenter?.activeLeader ?? null;
  }

  get #target() {
    return this.#leader ?? this.#player;
  }

  /** Stops stepping by calls, and returns the leader or player to command. */
  #byMoves() {
    this.#stepper.leave();
    return this.#target;
  }

  get #hasRecordedPauses() {
    const { hello, rate } = this.#player;
    return hello !== null && !hello.live && rate === null;
  }

  /** @param {string} id */
  #isPointless(id) {
    if (id === "play") return this.#leader === null && !this.#player.canPlay;
    if (id === "go-live") return this.#player.mode === "live";
    if (id === "faster") return this.#leader === null && !this.#player.canSpeedUp;
    if (id === "slower") return this.#player.keepsUpWithGame;
    return false;
  }

  #goLive() {
    if (this.#presenter?.canLead) this.#presenter.setAlone(false);
    else this.#player.goLive();
  }

  #toggleFullPauses() {
    if (!this.#hasRecordedPauses) return;
    this.#player.setMaxWait(this.#player.maxWait === 0 ? MAX_WAIT : 0);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!isForControls(event)) return;
    const key = event.key.toLowerCase();
    if (key === "g") {
      event.preventDefault();
      this.#goBox.focus();
    } else if (key in KEYS) {
      event.preventDefault();
      // A held key must not run on after it is let go.
      if (event.repeat && (this.#leader?.isBusy || this.#stepper.isBusy)) return;
      this.#actions[KEYS[key]]();
    }
  }

  #goToTypedStep() {
    const { first, reached, hello } = this.#player;
    let farthest = reached;
    if (hello?.first_illegal?.step === reached + 1n) farthest += 1n;
    if (this.#leader) farthest = this.#leader.farthest;

    const step = parseStep(this.#goBox.value);
    if (step === null || step < first || step > farthest) {
      toast(`Type a step from ${numeral(first)} to ${numeral(farthest)}.`);
      return;
    }
    this.#byMoves().goTo(step);
    this.#leaveGoBox();
  }

  #leaveGoBox() {
    toast("");
    this.#goBox.value = "";
    this.#goBox.blur();
  }
}

/**
 * Returns whether a key is a command. One that types, presses a button or is the
 * browser's own shortcut is not.
 * @param {KeyboardEvent} event
 */
function isForControls({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || document.querySelector("dialog[open]")) {
    return false;
  }
  if (target instanceof HTMLInputElement) return target.type === "range";
  return !(target instanceof HTMLButtonElement && key === " ");
}

/**
 * Takes the focus from a clicked button, so that Space still plays and pauses.
 * @param {MouseEvent} event
 */
function releaseFocus({ detail, target }) {
  const isByPointer = detail > 0;
  if (isByPointer && target instanceof Element) target.closest("button")?.blur();
}

const MOST_NOTCHES = 1000n;

/**
 * The slider. It spans the steps that can be shown, so in a session it ends at the
 * present. A range input cannot count to 2^64, so a long stream is cut into notches.
 */
class Scrubber {
  #input = find("#scrubber", HTMLInputElement);
  #wasteMark = element("span", { id: "waste-mark", hidden: true });
  #first = 0n;
  #steps = 0n;
  #isHeld = false;

  /**
   * @param {(step: bigint) => void} onStep
   * @param {() => void} onRelease
   */
  constructor(onStep, onRelease) {
    // An input cannot have children, so the mark is placed in a box around it.
    const track = element("div", { id: "track" }, this.#wasteMark);
    this.#input.replaceWith(track);
    track.append(this.#input);

    this.#input.oninput = () => onStep(this.#stepAt(BigInt(this.#input.value)));
    this.#input.onpointerdown = () => {
      this.#isHeld = true;
    };
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => {
        this.#isHeld = false;
        onRelease();
      });
    }
  }

  /** @param {Player} player */
  draw(player) {
    this.#input.setAttribute("aria-valuetext", stepLabel(player));
    // Neither the thumb nor the scale may move under a finger.
    if (this.#isHeld) return;
    this.#first = player.first;
    this.#steps = player.reached - player.first;
    this.#input.max = String(this.#notches);
    this.#input.value = String(this.#notchAt(player.wanted));
    this.#markWaste(player);
  }

  /** @param {Player} player */
  #markWaste({ hello, first, reached }) {
    const step = hello?.first_wasteful?.step ?? first;
    this.#wasteMark.hidden = step <= first || step > reached;
    if (this.#wasteMark.hidden) return;
    const share = Number(this.#notchAt(step)) / Number(this.#notches);
    this.#wasteMark.style.setProperty("--share", String(share));
  }

  get #notches() {
    return this.#steps < MOST_NOTCHES ? this.#steps : MOST_NOTCHES;
  }

  /**
   * Returns a notch's step. It rounds up and `#notchAt` rounds down, so that the step
   * leads back to the same notch.
   * @param {bigint} notch
   */
  #stepAt(notch) {
    if (this.#steps === 0n) return this.#first;
    return this.#first + (notch * this.#steps + this.#notches - 1n) / this.#notches;
  }

  /** @param {bigint} step */
  #notchAt(step) {
    if (this.#steps === 0n) return 0n;
    return ((step - this.#first) * this.#notches) / this.#steps;
  }
}

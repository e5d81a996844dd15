// The slider. It spans the steps that can be shown, so in a session it ends at the
// present. A range input cannot count to 2^64, so a long stream is cut into notches.

import { stepLabel } from "#web/player/wording.js";
import { find } from "#web/shared/dom.js";

/** @import { Player } from "#web/player/player.js" */

const MOST_NOTCHES = 1000n;

export class Scrubber {
  #input = find("#scrubber", HTMLInputElement);
  #first = 0n;
  #steps = 0n;
  #isHeld = false;

  /**
   * @param {(step: bigint) => void} onStep
   * @param {() => void} onRelease
   */
  constructor(onStep, onRelease) {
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

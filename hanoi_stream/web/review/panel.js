// What the viewer shows of a whole run: the chart, the way to each mistake, and the map.

import { Chart } from "#web/review/chart.js";
import { PositionMap } from "#web/review/map.js";
import { distance } from "#web/shared/distance.js";
import { byId, setText, toast } from "#web/shared/dom.js";
import { numeral } from "#web/shared/words.js";

/** @import { Player } from "#web/player/player.js" */
/** @import { Review } from "#web/review/review.js" */

export class ReviewPanel {
  showsMap = false;

  #player;
  #review;
  #onChange;
  #chart;
  #map;

  /**
   * @param {Player} player
   * @param {Review} review
   * @param {() => void} onChange
   */
  constructor(player, review, onChange) {
    this.#player = player;
    this.#review = review;
    this.#onChange = onChange;
    this.#chart = new Chart(onChange);
    this.#map = new PositionMap(review);
  }

  toggleMap() {
    this.showsMap = !this.showsMap;
    this.#onChange();
  }

  /**
   * @param {number} direction
   * @param {(step: bigint) => void} goTo
   */
  goToMistake(direction, goTo) {
    const review = this.#review;
    review.findMistake(direction, (step) => {
      toast("");
      if (step !== null) goTo(step);
      else if (direction < 0) toast("There is no earlier mistake.");
      else if (review.isCutShort)
        toast(`Only the moves up to ${numeral(review.judged)} are searched.`);
      else toast("There is no later mistake.");
    });
  }

  draw() {
    const { hello, pegs } = this.#player;
    const { isWanted } = this.#review;
    byId("controls").classList.toggle("charted", isWanted);
    byId("chart").hidden = byId("mistakes").hidden = !isWanted;
    const left = isWanted && hello && pegs ? distance(pegs, hello.goal) : 0n;
    setText(byId("remaining"), left ? `${numeral(left)} to go` : "");
    if (isWanted) this.#chart.draw(this.#player, this.#review);

    byId("map-panel").hidden = !this.showsMap;
    byId("show-map").setAttribute("aria-expanded", String(this.showsMap));
    if (this.showsMap) this.#map.draw(this.#player, this.#review);
  }
}

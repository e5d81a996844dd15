// Three pegs in SVG, laid out in screen pixels so that numbers stay sharp at any size.

import { element } from "./dom.js";

const PEGS = ["A", "B", "C"];
const COLOURS = ["#f5786f", "#f9a13c", "#f2cf45", "#7fce6b", "#45c9c1", "#5aacf2", "#a592f5", "#ee8ccb"];
const THINNEST_NUMBERED = 13; // pixels; thinner disks are listed beneath their pegs instead
const PHONE_HEIGHT = 210;
const phone = matchMedia("(max-width: 760px)");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** A stack in few words: 64–12 9 8. The marked disk stands alone. */
function ranges(stack, marked) {
  const runs = [];
  for (const disk of stack) {
    if (disk !== marked && runs.at(-1)?.at(-1) === disk + 1) runs.at(-1).push(disk);
    else runs.push([disk]);
  }
  return runs
    .flatMap((run) => (run.length > 2 ? [`${run[0]}–${run.at(-1)}`] : run))
    .map((text) => element("span", { className: text === marked ? "marked" : "" }, String(text)));
}

export class Board {
  #svg = shape("svg", { role: "img" });
  #stacks = element("div", { className: "stacks", hidden: true });
  #figure; #pegs; #marked; #layout; #flight;
  #disks = [];

  constructor(figure) {
    this.#figure = figure;
    figure.append(this.#svg, this.#stacks);
    new ResizeObserver(() => this.#pegs && this.#place()).observe(this.#svg);
  }

  /** Shows `pegs`. If they are one move from what is shown, that disk travels for `seconds`. */
  show(pegs, marked, seconds = 0) {
    const same = JSON.stringify([pegs, marked]) === JSON.stringify([this.#pegs, this.#marked]);
    if (same) return;
    const origins = this.#disks.map((disk) => disk.place);
    [this.#pegs, this.#marked] = [pegs, marked];
    this.#flight?.cancel();
    this.#place();
    const moved = this.#disks.filter(({ place }, index) => place.x !== origins[index]?.x);
    if (moved.length === 1 && origins.length === this.#disks.length && seconds && !reducedMotion.matches) {
      this.#fly(moved[0], origins[this.#disks.indexOf(moved[0])], seconds);
    }
  }

  #fly({ node, place }, origin, seconds) {
    const { sky } = this.#layout;
    const path = [[origin.x, origin.y], [origin.x, sky], [place.x, sky], [place.x, place.y]];
    const frames = path.map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)`, easing: "ease-in-out" }));
    this.#flight = node.animate(frames, seconds * 1000);
  }

  #place() {
    const count = PEGS.reduce((sum, peg) => sum + this.#pegs[peg].length, 0);
    // On a phone the figure grows with the list, so its height cannot decide whether there is one.
    const room = phone.matches ? PHONE_HEIGHT : this.#figure.clientHeight;
    this.#stacks.hidden = room / (count + 6) >= THINNEST_NUMBERED;
    const size = [count, this.#svg.clientWidth, this.#svg.clientHeight, this.#stacks.hidden];
    if (String(size) !== this.#layout?.size) this.#build(...size);
    const { centres, floor, thickness } = this.#layout;
    PEGS.forEach((peg, index) => {
      this.#pegs[peg].forEach((number, level) => {
        const disk = this.#disks[number - 1];
        disk.place = { x: centres[index], y: floor - (level + 0.5) * thickness };
        disk.node.style.transform = `translate(${disk.place.x}px, ${disk.place.y}px)`;
        disk.node.classList.toggle("marked", number === this.#marked);
      });
    });
    this.#stacks.replaceChildren(...PEGS.map((peg) => element("p", {}, ...ranges(this.#pegs[peg], this.#marked))));
    this.#svg.ariaLabel = PEGS.map((peg) => `${peg}: ${this.#pegs[peg].join(" ") || "empty"}`).join("; ");
  }

  #build(count, width, height, numbered) {
    const em = parseFloat(getComputedStyle(this.#figure).fontSize);
    const column = width / 3, centres = PEGS.map((_, index) => (index + 0.5) * column);
    const foot = Math.min(2.2 * em, height / 5);
    const thickness = Math.min((height - foot) / (count * 1.04 + 2.4), column / 3.4);
    const pole = (count * 1.02 + 0.8) * thickness, bar = Math.max(3, Math.min(0.55 * em, column / 22));
    const floor = Math.min(height - foot, (height - foot + pole + 1.6 * thickness) / 2);
    const sky = floor - pole - 0.8 * thickness;
    this.#layout = { size: String([count, width, height, numbered]), centres, floor, thickness, sky };

    this.#disks = Array.from({ length: count }, (_, index) => {
      const wide = column * (count > 1 ? 0.28 + (0.66 * index) / (count - 1) : 0.6);
      const high = thickness * 0.92, tip = Math.max(5, Math.min(0.5 * em, thickness / 3)), top = -high / 2 - 3;
      const box = { x: -wide / 2, y: -high / 2, width: wide, height: high, rx: high / 3 };
      const node = shape(
        "g", { class: "disk", "data-disk": index + 1 },
        shape("rect", { ...box, fill: COLOURS[index % COLOURS.length], "stroke-width": Math.max(1.5, high / 14) }),
        shape("polygon", { points: `0,${top} ${-1.2 * tip},${top - 1.5 * tip} ${1.2 * tip},${top - 1.5 * tip}` }),
      );
      if (numbered) node.append(shape("text", { "font-size": Math.max(11, high * 0.6) }, index + 1));
      return { node };
    });
    this.#svg.replaceChildren(
      shape("rect", { class: "wood", x: 0, y: floor, width, height: bar, rx: bar / 2 }),
      ...centres.flatMap((x, index) => [
        shape("rect", { class: "wood", x: x - bar / 2, y: floor - pole, width: bar, height: pole + bar, rx: bar / 2 }),
        shape("text", { x, y: floor + (foot + bar) / 2 + 2, "font-size": foot * 0.62 }, PEGS[index]),
      ]),
      ...this.#disks.map(({ node }) => node).reverse(),
    );
  }
}

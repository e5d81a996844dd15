// The parts of a board: where each goes, and its SVG.
//
// All sizes are in screen pixels, so that numbers stay sharp at any size. The disks'
// colours are here, and the other colours are in board.css.

import { shape } from "#web/shared/dom.js";
import { PEGS } from "#web/shared/rules.js";
import { printable } from "#web/shared/words.js";

/** @import { Peg, PegNames } from "#web/shared/types.js" */

const LONGEST_NAME = 14;

// These are in thicknesses of a disk.
const POLE_TIP = 0.8; // above a whole tower
const FLIGHT_ROOM = 1.4; // above the poles

/**
 * @typedef {object} Space
 * @property {number} width
 * @property {number} height
 * @property {number} em The size of the text around the board.
 * @property {number} disks
 * @property {boolean} hasLabels
 * @property {boolean} hasArrow
 * @property {boolean} isPlayed Whether to keep room for an arrow and a lifted disk.
 */

export class Layout {
  /** @param {Space} space */
  constructor({ width, height, em, disks, hasLabels, hasArrow, isPlayed }) {
    this.width = width;
    this.em = em;
    this.disks = disks;
    this.column = width / PEGS.length;
    /** The thickness of the base and the poles. */
    this.bar = Math.max(2, Math.min(0.55 * em, this.column / 22));
    /** The room below the disks, for the base and the pegs' letters. */
    this.foot = hasLabels ? Math.min(2.2 * em, height / 6) : this.bar;
    this.arrowHeight = hasArrow || isPlayed ? Math.min(3.5 * em, height / 5) : 0;

    const room = height - this.foot - this.arrowHeight;
    const hasFlights = isPlayed || (hasLabels && !hasArrow);
    const flightRoom = hasFlights ? FLIGHT_ROOM : 0.2;
    const levels = disks + POLE_TIP + flightRoom;
    this.thickness = Math.max(0, Math.min(room / levels, this.column / 3));
    const spare = room - levels * this.thickness;
    this.floor = height - this.foot - spare / 2;
    this.poleTop = this.floor - (disks + POLE_TIP) * this.thickness;
    /** The height at which a disk travels. */
    this.sky = this.poleTop - (FLIGHT_ROOM / 2) * this.thickness;
  }

  /** @param {Peg} peg */
  centre(peg) {
    return (PEGS.indexOf(peg) + 0.5) * this.column;
  }

  /**
   * Returns the centre of a disk.
   * @param {Peg} peg
   * @param {number} level From 0, at the bottom.
   */
  place(peg, level) {
    return { x: this.centre(peg), y: this.floor - (level + 0.5) * this.thickness };
  }

  /** @param {number} disk */
  diskWidth(disk) {
    if (this.disks === 1) return 0.6 * this.column;
    const share = (disk - 1) / (this.disks - 1);
    return (0.3 + 0.65 * share) * this.column;
  }
}

/** @typedef {{ from: Peg, to: Peg, isLegal: boolean }} Arrow */

const COLOURS = [
  "#f5786f",
  "#f9a13c",
  "#f2cf45",
  "#7fce6b",
  "#45c9c1",
  "#5aacf2",
  "#a592f5",
  "#ee8ccb",
];

/** @param {Layout} layout */
export function drawPegs(layout) {
  const { width, bar, floor, poleTop } = layout;
  const wood = { class: "wood", rx: bar / 2 };
  const height = floor + bar - poleTop;
  const poles = PEGS.map((peg) => {
    const x = layout.centre(peg) - bar / 2;
    return shape("rect", { ...wood, x, y: poleTop, width: bar, height });
  });
  return [shape("rect", { ...wood, y: floor, width, height: bar }), ...poles];
}

/**
 * Returns each peg's letter, with the name that a program has for it.
 * @param {Layout} layout
 * @param {PegNames} names
 */
export function drawLetters(layout, names = {}) {
  const { floor, foot, bar, column } = layout;
  const labels = PEGS.map((peg) => {
    const name = printable(names[peg] ?? "");
    const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name;
    return name ? `${peg}: ${short}` : peg;
  });
  const letters = Math.max(...labels.map((label) => label.length));
  const size = Math.min(0.62 * foot, (1.5 * column) / letters);
  const text = { y: floor + (foot + bar) / 2 + 1, "font-size": size };
  return PEGS.map((peg, at) =>
    shape("text", { ...text, x: layout.centre(peg) }, labels[at]),
  );
}

/**
 * Returns a disk centred on the origin, with the pointer that shows while it is marked.
 * @param {Layout} layout
 * @param {number} disk
 * @param {boolean} isNumbered
 */
export function drawDisk(layout, disk, isNumbered) {
  const width = layout.diskWidth(disk);
  const height = 0.92 * layout.thickness;
  const body = shape("rect", {
    x: -width / 2,
    y: -height / 2,
    width,
    height,
    rx: height / 3,
    fill: COLOURS[(disk - 1) % COLOURS.length],
    "stroke-width": Math.max(1.5, height / 14),
  });
  const size = Math.max(5, Math.min(layout.em / 2, layout.thickness / 3));
  const pointer = drawTip(0, -height / 2 - 3, size);
  const node = shape("g", { class: "disk", "data-disk": disk }, body, pointer);
  if (isNumbered) {
    const fontSize = Math.max(11, 0.6 * height);
    node.append(shape("text", { "font-size": fontSize }, String(disk)));
  }
  return node;
}

/**
 * An arc from the top of one pole to the top of another. An illegal one is crossed
 * out, so that it does not differ by its colour alone.
 * @param {Layout} layout
 * @param {Arrow} arrow
 */
export function drawArrow(layout, { from, to, isLegal }) {
  const size = layout.arrowHeight / 6;
  const spread = from === to ? layout.column / 4 : 0;
  const start = layout.centre(from) - spread;
  const end = layout.centre(to) + spread;
  const bottom = layout.poleTop - 2;
  const neck = bottom - 1.5 * size;
  const peak = bottom - layout.arrowHeight + size;
  const middle = (start + end) / 2;

  const rise = `M${start} ${bottom}V${neck}Q${start} ${peak} ${middle} ${peak}`;
  let path = `${rise}Q${end} ${peak} ${end} ${neck}`;
  if (!isLegal) {
    const side = 2.4 * size;
    path += `M${middle - side / 2} ${peak - side / 2}l${side} ${side}`;
    path += `m0 ${-side}l${-side} ${side}`;
  }
  return shape(
    "g",
    { class: isLegal ? "arrow good" : "arrow bad" },
    shape("path", { d: path, "stroke-width": Math.max(2, size / 2) }),
    drawTip(end, bottom, size),
  );
}

/**
 * Returns a triangle that points down at x, y.
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function drawTip(x, y, size) {
  const top = y - 1.6 * size;
  const points = `${x},${y} ${x - 1.2 * size},${top} ${x + 1.2 * size},${top}`;
  return shape("polygon", { points });
}

// Where the parts of a board go. It is all in screen pixels, so that numbers stay sharp
// at any size.

/** @import { Peg } from "./types.js" */

/** @type {Peg[]} */
export const PEGS = ["A", "B", "C"];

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
 * @property {boolean} isPlayed It keeps room for an arrow and a lifted disk.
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
   * The middle of a disk.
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

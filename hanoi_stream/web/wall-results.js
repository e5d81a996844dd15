// The games' results, as a CSV file that a spreadsheet opens rightly.

import { element } from "./dom.js";
import { sortedByName } from "./wall-cards.js";

/** @import { GameEntry } from "./types.js" */
/** @typedef {string | number | bigint | null | undefined} Value */

// Without this mark, Excel takes UTF-8 for a local code page and garbles the names.
const BYTE_ORDER_MARK = "\uFEFF";

/** @type {Record<string, (game: Partial<GameEntry>) => Value>} */
const COLUMNS = {
  name: (game) => game.name,
  disks: (game) => game.disks,
  ended: (game) => game.ended,
  moves: (game) => game.step,
  remaining: (game) => game.remaining,
  optimal_moves: (game) => game.optimal_moves,
  first_wasteful_step: (game) => game.first_wasteful?.step,
  illegal_moves: (game) => game.illegal_moves,
  seconds: (game) => game.seconds,
};

/** @param {GameEntry[]} games */
export function downloadResults(games) {
  const file = new Blob([BYTE_ORDER_MARK, asCsv(games)], { type: "text/csv" });
  const href = URL.createObjectURL(file);
  element("a", { href, download: "hanoi-games.csv" }).click();
  URL.revokeObjectURL(href);
}

/** @param {GameEntry[]} games */
function asCsv(games) {
  const rows = [Object.keys(COLUMNS), ...sortedByName(games).map(rowOf)];
  return rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

/** @param {GameEntry} game */
function rowOf(game) {
  // A damaged game's counts stop at the damage, and are no result.
  const damaged = { name: game.name, disks: game.disks, ended: "damaged" };
  const known = game.pegs === null ? damaged : game;
  return Object.values(COLUMNS).map((read) => read(known));
}

/** @param {Value} value */
function cell(value) {
  let text = String(value ?? "");
  // A spreadsheet would run it as a formula.
  if (/^\s*[=+\-@]/.test(text)) text = `'${text}`;
  if (/[",\r\n]/.test(text)) text = `"${text.replaceAll('"', '""')}"`;
  return text;
}

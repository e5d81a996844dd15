// The wall: every game on the server, as a small live board.
//
// It asks for the list of games twice a second. One answer holds every position, so
// 200 games need no more connections than one does.

import { showInvitation } from "#web/lobby/invitation.js";
import { address, getJson, poll } from "#web/net/http.js";
import { byId, element, find, setText } from "#web/shared/dom.js";
import { recall } from "#web/shared/storage.js";
import { openTheme } from "#web/shared/theme.js";
import { counted, numeral } from "#web/shared/words.js";
import { Cards, sortedByName } from "#web/wall/cards.js";

/** @import { Refusal } from "#web/net/http.js" */
/** @import { GameEntry } from "#web/shared/types.js" */

const REFRESH_SECONDS = 0.5;

const cards = new Cards(byId("games"));

async function refresh() {
  const { games } = await getJson("api/streams", { only: "games" });
  show(games);
  if (games.length === 0 && byId("no-games").hidden) await explainJoining();
  setText(byId("wall-trouble"), "");
}

/** @param {GameEntry[]} games */
function show(games) {
  if (games.length > 0) byId("no-games").hidden = true;
  cards.show(games);
  setText(byId("tally"), tally(games));
  byId("download").toggleAttribute("disabled", games.length === 0);
  byId("download").onclick = () => downloadResults(games);
}

/** @param {GameEntry[]} games */
function tally(games) {
  if (games.length === 0) return "";
  const solved = games.filter((game) => game.ended === "solved");
  return `${counted(games.length, "game")}, ${numeral(solved.length)} solved`;
}

async function explainJoining() {
  const { players } = await getJson("api/players");
  // This page's own token might be the presenter's. The server adds the viewers' one.
  const bare = address("./", { token: null });
  const { link } = await getJson("api/qr", { link: bare.href });
  setText(byId("join-link"), link);
  byId("how-to-join").hidden = !players;
  byId("no-players").hidden = Boolean(players);
  byId("no-games").hidden = false;
}

/**
 * Shows why the list cannot be read. The cards stay, so that the results can still be
 * downloaded.
 * @param {Refusal} refusal
 */
function showTrouble({ code, message }) {
  const text = code === "unauthorized" ? message : `${message} Trying again.`;
  setText(byId("wall-trouble"), text);
  byId("no-games").hidden = true;
}

// The results, as a CSV file for a spreadsheet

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
function downloadResults(games) {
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

openTheme();
find("#home", HTMLAnchorElement).href = address("./").href;
byId("presenter-advice").hidden = recall("sessionStorage", "token") === null;
byId("invite").onclick = () => showInvitation(null);
poll(refresh, REFRESH_SECONDS, showTrouble);

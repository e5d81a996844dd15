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
import { Cards } from "#web/wall/cards.js";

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
 * Shows why the list cannot be read. The cards stay as they were.
 * @param {Refusal} refusal
 */
function showTrouble({ code, message }) {
  const text = code === "unauthorized" ? message : `${message} Trying again.`;
  setText(byId("wall-trouble"), text);
  byId("download").toggleAttribute("disabled", true);
  byId("no-games").hidden = true;
}

function downloadResults() {
  const href = address("api/results.csv").href;
  element("a", { href, download: "hanoi-games.csv" }).click();
}

openTheme();
find("#home", HTMLAnchorElement).href = address("./").href;
byId("presenter-advice").hidden = recall("sessionStorage", "token") === null;
byId("download").onclick = downloadResults;
byId("invite").onclick = () => showInvitation(null);
poll(refresh, REFRESH_SECONDS, showTrouble);

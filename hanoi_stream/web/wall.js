// The wall: every game on the server, as a small live board.
//
// It asks for the list of games twice a second. One answer holds every position, so
// 200 games need no more connections than one does.

import { byId, find, setText } from "./dom.js";
import { showInvitation } from "./invitation.js";
import { address, getJson, Refusal } from "./server.js";
import { recall } from "./storage.js";
import { openTheme } from "./theme.js";
import { Cards } from "./wall-cards.js";
import { downloadResults } from "./wall-results.js";
import { counted, numeral } from "./wording.js";

/** @import { GameEntry } from "./types.js" */

const REFRESH_MS = 500;
const RETRY_MS = 2000;

const cards = new Cards(byId("games"));

async function refresh() {
  try {
    const { games } = await getJson("api/streams", { only: "games" });
    show(games);
    if (games.length === 0 && byId("no-games").hidden) await explainJoining();
    setText(byId("wall-trouble"), "");
    setTimeout(refresh, REFRESH_MS);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // The boards stay, so that the results can still be downloaded.
    setText(byId("wall-trouble"), describeTrouble(error));
    byId("no-games").hidden = true;
    setTimeout(refresh, RETRY_MS);
  }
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

/** @param {Refusal} refusal */
function describeTrouble({ code, message }) {
  if (code === "unauthorized") return message;
  return `${message} Trying again.`;
}

openTheme();
find("#home", HTMLAnchorElement).href = address("./").href;
byId("presenter-advice").hidden = recall("sessionStorage", "token") === null;
byId("invite").onclick = () => showInvitation(null);
refresh();

// Opens what the address names: a stream in the viewer, a game by hand, or the lobby.

import { find } from "./dom.js";
import { openLobby } from "./lobby.js";
import { address } from "./server.js";
import { recall, remember } from "./storage.js";
import { openTheme } from "./theme.js";
import { openViewer } from "./viewer.js";

/** The presenter's token leaves the address at once, since that may be on a wall. */
function takeControlToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    remember("sessionStorage", "token", token);
    history.replaceState(null, "", location.pathname + location.search);
  }
  return token;
}

const controlToken = takeControlToken() ?? recall("sessionStorage", "token");
addEventListener("hashchange", () => {
  if (takeControlToken()) location.reload();
});

openTheme();
find("#home", HTMLAnchorElement).href = address("./").href;
for (const link of document.querySelectorAll("a.wall-link")) {
  link.setAttribute("href", address("wall.html").href);
}

const query = new URLSearchParams(location.search);
const stream = query.get("stream");
if (stream) {
  openViewer(stream, query, controlToken);
} else if (query.has("play")) {
  // A class that only watches need not load all that a game needs.
  const { openHand } = await import("./hand-page.js");
  openHand(query);
} else {
  openLobby();
}

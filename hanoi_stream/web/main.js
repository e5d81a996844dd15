// Opens what the address names: a stream in the viewer, a game by hand, or the lobby.

import { openLobby } from "#web/lobby/lobby.js";
import { address } from "#web/net/http.js";
import { find } from "#web/shared/dom.js";
import { recall, remember } from "#web/shared/storage.js";
import { openTheme } from "#web/shared/theme.js";
import { openViewer } from "#web/watch/watch.js";

/**
 * Returns the presenter's token from the address, or null. It moves the token to the
 * tab's storage, since the address bar may be on a projector.
 */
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
  const { openHand } = await import("#web/play/play.js");
  openHand(query);
} else {
  openLobby();
}

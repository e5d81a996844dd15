// Opens what the address names: a stream in the viewer, a game by hand, or the lobby.

import { openLobby } from "#web/lobby/lobby.js";
import { address } from "#web/net/http.js";
import { controlToken } from "#web/net/presenter-token.js";
import { playerName, takeNameFromAddress } from "#web/play/identity.js";
import { openRoundOffer } from "#web/play/round-offer.js";
import { find } from "#web/shared/dom.js";
import { openTheme } from "#web/shared/theme.js";
import { openViewer } from "#web/watch/watch.js";

openTheme();
find("#home", HTMLAnchorElement).href = address("./").href;
for (const link of document.querySelectorAll("a.wall-link")) {
  link.setAttribute("href", address("wall.html").href);
}

const query = new URLSearchParams(location.search);
const stream = query.get("stream");
takeNameFromAddress();

if (stream) {
  openViewer(stream, query, controlToken);
  // A crowd that only watches would ask the server for nothing.
  if (playerName() && !controlToken) openRoundOffer();
} else if (query.has("play")) {
  // A class that only watches need not load all that a game needs.
  const { openHand } = await import("#web/play/play.js");
  openHand(query);
} else {
  openLobby();
  openRoundOffer();
}

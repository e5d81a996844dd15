import { byId } from "./dom.js";
import { openLobby } from "./lobby.js";
import { address } from "./server.js";
import { openViewer } from "./viewer.js";

// The presenter's token leaves the address bar at once, since that may be on a projector.
function keepToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

keepToken();
onhashchange = () => keepToken() && location.reload();

byId("home").href = address("./");
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};

const query = new URLSearchParams(location.search);
if (query.get("stream")) openViewer(query, sessionStorage.getItem("token"));
else openLobby();

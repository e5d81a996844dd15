// The list of streams, and the form for a private solve.

import { byId, counted, element, numeral, showTrouble } from "./dom.js";
import { address, listStreams } from "./server.js";

const REFRESH = 3000;

function describeSession({ disks, step, total, paused }) {
  const state = step === total ? "finished" : paused ? "paused" : "running";
  return `${counted(disks, "disk")}, ${state}, step ${numeral(BigInt(step))} of ${numeral(BigInt(total))}`;
}

function describeRecording({ disks, first, total, status }) {
  if (status === "damaged") return status;
  const length = total === null ? "being recorded" : counted(BigInt(total) - BigInt(first), "move");
  return `${counted(disks, "disk")}, ${length}${status === "unfinished" && total !== null ? ", unfinished" : ""}`;
}

function fill(route, streams, describe) {
  const items = streams.map((stream) =>
    element(
      "li", {},
      element("a", { href: address("./", { stream: `${route}/${stream.name}` }) }, stream.name),
      element("span", {}, describe(stream)),
    ),
  );
  const list = byId(`${route}-list`);
  // Rebuilding would take the focus from a keyboard user.
  if (list.contains(document.activeElement)) return;
  list.replaceChildren(...(items.length ? items : [element("li", {}, element("span", {}, "None yet."))]));
}

async function refresh() {
  try {
    const { live, recordings } = await listStreams();
    fill("live", live, describeSession);
    fill("recordings", recordings, describeRecording);
    showTrouble("lobby-trouble", "");
  } catch (error) {
    showTrouble("lobby-trouble", `The streams cannot be listed: ${error.message}`);
  }
  setTimeout(refresh, REFRESH);
}

export function openLobby() {
  byId("lobby").hidden = false;
  byId("solve").onsubmit = (event) => {
    event.preventDefault();
    const { disks, start, goal } = Object.fromEntries(new FormData(event.target));
    const towers = start.trim().length === 1 && goal.trim().length === 1; // else the stacks give the count
    location.href = address("./", { stream: "solve", disks: towers ? disks : null, start, goal });
  };
  refresh();
}

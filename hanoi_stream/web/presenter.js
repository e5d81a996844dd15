// The controls for everybody's clock.

import { byId, setText, showTrouble } from "./dom.js";
import { control } from "./server.js";

/** Returns a function that redraws them. */
export function openPresenter(session, token, player) {
  const form = byId("presenter");
  let rate = null;

  async function send(request) {
    try {
      const answer = await control({ ...request, session, token });
      player.clock = answer;
      if (player.mode !== "live") player.goLive();
      showTrouble("presenter-trouble", "");
    } catch (error) {
      showTrouble("presenter-trouble", error.message || "The server cannot be reached.");
    }
  }

  form.hidden = false;
  byId("all-play").onclick = () => send({ type: player.clock?.paused ? "resume" : "pause" });
  byId("all-step").onclick = () => send({ type: "step" });
  form.onsubmit = (event) => {
    event.preventDefault();
    send({ type: "rate", rate: form.rate.valueAsNumber });
  };
  return () => {
    setText("all-play", player.clock?.paused ? "Resume all" : "Pause all");
    if (player.clock && player.clock.rate !== rate) form.rate.value = rate = player.clock.rate;
  };
}

// One stream on the page. This joins a player to the server, the clock and the screen.

import { Bookmark, savedPlace } from "./bookmark.js";
import { CallStepper } from "./call-stepper.js";
import { Controls } from "./controls.js";
import { byId, find, setText } from "./dom.js";
import { HandGame } from "./hand-game.js";
import { gameAddress, playAddress } from "./links.js";
import { Player } from "./player.js";
import { Presenter } from "./presenter.js";
import { Recursion } from "./recursion.js";
import { replayReader } from "./replay.js";
import { isSamePosition } from "./rules.js";
import { address, streamReader } from "./server.js";
import { Stage } from "./stage.js";
import { counted, notices, stateLabel } from "./wording.js";

const TICK_MS = 33;
const SOLVE_RATE = 2; // a solve has no timing of its own

/** @type {Record<string, string>} Other streams go by their names. */
const TITLES = { solve: "Your own solve", replay: "Replay" };

/**
 * @param {string} stream Like "solve", "replay", "live/main" or "recordings/lesson".
 * @param {URLSearchParams} query
 * @param {string | null} controlToken
 */
export function openViewer(stream, query, controlToken) {
  // The game by hand from which the viewer has come, if this tab has it.
  const game = HandGame.load(query.get("game"));
  if (stream === "replay" && game === null) {
    location.replace(address("./"));
    return;
  }
  document.body.classList.add("viewing");
  byId("viewer").hidden = false;
  byId("state").hidden = false;

  const name = stream.slice(stream.indexOf("/") + 1);
  const puzzle = {
    disks: query.get("disks"),
    start: query.get("start"),
    goal: query.get("goal"),
  };
  const place = savedPlace(query);
  if (stream === "solve") place.rate ??= SOLVE_RATE;
  const drawSoon = oncePerFrame(draw);
  const isReplay = game !== null && stream === "replay";
  const reader = isReplay ? replayReader(game) : streamReader(stream, puzzle);
  const player = new Player(reader, place, drawSoon);

  /** @type {Presenter | null} */
  let presenter = null;
  if (controlToken && stream.startsWith("live/")) {
    presenter = new Presenter(name, controlToken, player, drawSoon);
    presenter.isAlone = place.step != null;
  }
  const stage = new Stage();
  const findLeader = () => presenter?.activeLeader ?? null;
  const stepper = new CallStepper(player, reader, drawSoon, findLeader);
  const recursion = new Recursion(player, reader, stepper, drawSoon);
  const controls = new Controls(player, presenter, stepper, recursion, drawSoon);
  const bookmark = new Bookmark(player, { stream, ...puzzle, game: game?.id });
  // A replay is only in this tab, so a link to it would be of no use.
  byId("link").hidden = isReplay;
  if (game) offer("your-game", gameAddress(game));

  function draw() {
    drawHeader(TITLES[stream] ?? name, player);
    offerToTry(player);
    presenter?.draw();
    stepper.followPlayer();
    recursion.draw();
    controls.draw();
    bookmark.draw();
    const lines = notices(player);
    const trouble = presenter?.leader.trouble;
    if (trouble) lines.push({ tone: "bad", text: trouble });
    stage.draw(player, lines, stepper.moment, recursion.wholeCall);
  }

  // Animation frames stop in a hidden tab, and the player must keep up there too.
  const tick = () => player.tick(performance.now() / 1000);
  setInterval(tick, TICK_MS);
  tick();
  draw();
}

/**
 * @param {string} name
 * @param {Player} player
 */
function drawHeader(name, player) {
  let title = name;
  if (player.hello) title += `, ${counted(player.hello.disks, "disk")}`;
  setText(byId("title"), title);
  if (document.title !== title) document.title = title;

  const state = stateLabel(player);
  setText(byId("state"), state);
  byId("state").classList.toggle("live", state.startsWith("Live"));
  byId("state").classList.toggle("failing", !!player.trouble || player.showsIllegal);
}

/**
 * A live session's position can be played on by hand, unless it is the goal.
 * @param {Player} player
 */
function offerToTry({ hello, pegs }) {
  const canTry = hello?.live && pegs && !isSamePosition(pegs, hello.goal);
  offer("try", canTry ? playAddress(pegs, hello.goal) : null);
}

/**
 * @param {string} id A link in the header.
 * @param {URL | null} url Without one, it is hidden.
 */
function offer(id, url) {
  const link = find(`#${id}`, HTMLAnchorElement);
  link.hidden = url === null;
  if (url) link.href = url.href;
}

/** @param {() => void} draw */
function oncePerFrame(draw) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      draw();
    });
  };
}

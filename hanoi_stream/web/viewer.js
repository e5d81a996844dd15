// One stream on the page. This joins the screen to the server and the address bar.

import { Bookmark, savedPlace } from "./bookmark.js";
import { byId, find } from "./dom.js";
import { HandGame } from "./hand-game.js";
import { gameAddress, playAddress } from "./links.js";
import { Presenter } from "./presenter.js";
import { replayReader } from "./replay.js";
import { isSamePosition } from "./rules.js";
import { openScreen } from "./screen.js";
import { address, streamReader } from "./server.js";

/** @import { Player } from "./player.js" */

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

  const name = stream.slice(stream.indexOf("/") + 1);
  const puzzle = {
    disks: query.get("disks"),
    start: query.get("start"),
    goal: query.get("goal"),
  };
  const place = savedPlace(query);
  if (stream === "solve") place.rate ??= SOLVE_RATE;
  const isReplay = game !== null && stream === "replay";
  const reader = isReplay ? replayReader(game) : streamReader(stream, puzzle);
  const player = openScreen(TITLES[stream] ?? name, reader, place, { lead, onDraw });
  const bookmark = new Bookmark(player, { stream, ...puzzle, game: game?.id });
  // A replay is only in this tab, so a link to it would be of no use.
  byId("link").hidden = isReplay;
  if (game) offer("your-game", gameAddress(game));

  /**
   * @param {Player} player
   * @param {() => void} drawSoon
   */
  function lead(player, drawSoon) {
    if (!(controlToken && stream.startsWith("live/"))) return null;
    const presenter = new Presenter(name, controlToken, player, drawSoon);
    presenter.isAlone = place.step != null;
    return presenter;
  }

  function onDraw() {
    offerToTry(player);
    bookmark.draw();
  }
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

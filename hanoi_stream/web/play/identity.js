// The player of this browser: a name, and the key that proves it is theirs.

import { HandGame } from "#web/hand/game.js";
import { randomId, recall, remember } from "#web/shared/storage.js";

// Where storage is forbidden, a key lasts for as long as the page.
let spareKey = randomId();

export function playerName() {
  return recall("localStorage", "player");
}

/** @param {string | null} name */
export function setPlayerName(name) {
  remember("localStorage", "player", name);
}

/** A link may name its player, as `?name=Ada`. */
export function takeNameFromAddress() {
  const name = new URLSearchParams(location.search).get("name")?.trim();
  if (name) setPlayerName(name.normalize());
}

/** Returns the browser's unfinished game, unless it is another player's, or null. */
export function ownUnfinishedGame() {
  const game = HandGame.unfinished();
  return game?.seat && game.seat.player !== playerName() ? null : game;
}

/** @param {string} name */
export function keyOf(name) {
  if (recall("localStorage", `key ${name}`) === null) {
    remember("localStorage", `key ${name}`, randomId());
  }
  return recall("localStorage", `key ${name}`) ?? spareKey;
}

/**
 * Forgets a player whom the presenter has removed.
 * @param {string} name
 */
export function forgetPlayer(name) {
  remember("localStorage", `key ${name}`, null);
  setPlayerName(null);
  spareKey = randomId();
}

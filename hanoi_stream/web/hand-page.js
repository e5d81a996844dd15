// Opens the game that the address names, or a new one of the puzzle that it names.

import { insist, plainly, readAll } from "./asking.js";
import { byId } from "./dom.js";
import { Hand } from "./hand.js";
import { HandGame } from "./hand-game.js";
import { showLines } from "./hand-screen.js";
import { gameAddress } from "./links.js";
import { Refusal, streamReader } from "./server.js";
import { randomId } from "./storage.js";

const DEFAULT_DISKS = "4";

/** @param {URLSearchParams} query */
export async function openHand(query) {
  document.body.classList.add("by-hand");
  byId("hand").hidden = false;
  // The back button may wake an old copy of this page, which lacks the newest moves.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
  try {
    const game = HandGame.load(query.get("play")) ?? (await newGame(query));
    history.replaceState(null, "", gameAddress(game));
    new Hand(game).open();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showTrouble(error);
  }
}

/**
 * The server reads the puzzle, and knows its fewest moves. Throws a Refusal.
 * @param {URLSearchParams} query
 */
async function newGame(query) {
  const puzzle = {
    disks: query.get("disks"),
    start: query.get("start"),
    goal: query.get("goal"),
  };
  if (Object.values(puzzle).every((field) => !field)) puzzle.disks = DEFAULT_DISKS;
  const reader = streamReader("solve", puzzle);
  const { hello } = await insist(() => readAll(reader, { limit: 0n }), showTrouble);

  const { disks, start, goal, total } = hello;
  const id = randomId().slice(0, 8);
  const game = new HandGame({ id, disks, start, goal, fewest: String(total) });
  game.save();
  return game;
}

/** @param {Refusal} refusal */
function showTrouble(refusal) {
  let text = plainly(refusal);
  if (refusal.code === "bad-request") text = "The puzzle in this link is not possible.";
  showLines([{ tone: "bad", text }]);
}

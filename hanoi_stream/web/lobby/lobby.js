// The form for a puzzle of your own, and the lists of streams.

import { Board } from "#web/board/board.js";
import { openPuzzleForm } from "#web/lobby/puzzle-form.js";
import { address, getJson, poll } from "#web/net/http.js";
import { HandGame } from "#web/play/game.js";
import { gameAddress } from "#web/play/links.js";
import { byId, element, find, setText } from "#web/shared/dom.js";
import { counted, numeral } from "#web/shared/words.js";

/** @import { GameEntry, Pegs } from "#web/shared/types.js" */
/** @import { Ok } from "#web/watch/leader.js" */
/**
 * @typedef {object} Entry A stream, as the server lists it.
 * @property {string} name
 * @property {number} disks
 * @property {Pegs | null} [pegs]
 */
/** @typedef {{ first: bigint, total: bigint | null }} Extent */
/** @typedef {Entry & Extent & Ok} Session */
/** @typedef {Entry & Extent & { status: string }} Recording */

const REFRESH_SECONDS = 2;
const MOST_GAMES = 4; // the wall shows them all

export function openLobby() {
  byId("lobby").hidden = false;
  openPuzzleForm(find("#solve", HTMLFormElement), (puzzle, button) => {
    const page = button === byId("by-hand") ? { play: "new" } : { stream: "solve" };
    location.assign(address("./", { ...page, ...puzzle }));
  });

  // The back button shows this page again without loading it.
  addEventListener("pageshow", offerUnfinishedGame);
  offerUnfinishedGame();

  const sessions = new StreamList("live", "live", describeSession);
  const games = new StreamList("games", "live", describeGame);
  const recordings = new StreamList("recordings", "recordings", describeRecording);

  async function refresh() {
    const listing = await getJson("api/streams");
    sessions.show(listing.live);
    showGames(games, listing.games);
    recordings.show(listing.recordings);
    setText(byId("lobby-trouble"), "");
  }
  poll(refresh, REFRESH_SECONDS, ({ message }) =>
    setText(byId("lobby-trouble"), message),
  );
}

function offerUnfinishedGame() {
  const game = HandGame.unfinished();
  byId("unfinished").hidden = game === null;
  if (game === null) return;
  const facts = `${counted(game.disks, "disk")}, ${counted(game.step, "move")}`;
  const state = game.isOver ? "not sent yet" : "unfinished";
  setText(byId("unfinished-words"), `Your game is ${state}: ${facts}.`);
  find("#unfinished-link", HTMLAnchorElement).href = gameAddress(game).href;
}

/**
 * Shows the first few games, with those that go on before those that are over.
 * @param {StreamList<GameEntry>} list
 * @param {GameEntry[]} games
 */
function showGames(list, games) {
  const going = games.filter((game) => game.ended === null);
  const over = games.filter((game) => game.ended !== null);
  list.show([...going, ...over].slice(0, MOST_GAMES));
  const more = games.length - MOST_GAMES;
  setText(byId("games-more"), more > 0 ? `And ${numeral(more)} more.` : "");
}

/** @param {GameEntry} game */
function describeGame({ disks, step, pegs, remaining, ended }) {
  if (pegs === null) return "damaged";
  let state = `${numeral(BigInt(remaining))} to go`;
  if (ended !== null) state = ended === "solved" ? "solved" : "ended";
  return `${counted(disks, "disk")}, ${counted(step, "move")},\n${state}`;
}

/** @param {Session} session */
function describeSession({ disks, step, focus, total, paused }) {
  let state = paused ? "paused" : "running";
  if (step === total) state = "finished";
  if (focus !== null) state = `looking back at step ${numeral(focus)}`;
  const place = `step ${numeral(step)} of ${numeral(total ?? step)}`;
  return `${counted(disks, "disk")}, ${state},\n${place}`;
}

/** @param {Recording} recording */
function describeRecording({ disks, first, total, status }) {
  if (status === "damaged") return "damaged";
  if (status === "newer") return "made by a newer version of hanoi-stream";
  if (total === null) return `${counted(disks, "disk")}, being recorded`;
  const size = `${counted(disks, "disk")}, ${counted(total - first, "move")}`;
  return status === "unfinished" ? `${size}, unfinished` : size;
}

/**
 * A list of streams. Its rows are changed in place, so that a link keeps the focus and
 * a click finds it.
 * @template {Entry} T
 */
class StreamList {
  #id;
  #route;
  #describe;
  /** @type {Map<string, StreamRow>} */
  #rows = new Map();

  /**
   * @param {string} id What the ids of its elements begin with.
   * @param {string} route
   * @param {(entry: T) => string} describe
   */
  constructor(id, route, describe) {
    this.#id = id;
    this.#route = route;
    this.#describe = describe;
  }

  /** @param {T[]} entries */
  show(entries) {
    const names = new Set(entries.map((entry) => entry.name));
    for (const [name, row] of this.#rows) {
      if (names.has(name)) continue;
      row.item.remove();
      this.#rows.delete(name);
    }

    const list = byId(`${this.#id}-list`);
    let next = list.firstChild;
    for (const entry of entries) {
      const row = this.#rows.get(entry.name) ?? new StreamRow(this.#route, entry.name);
      this.#rows.set(entry.name, row);
      if (row.item === next) next = next.nextSibling;
      else list.insertBefore(row.item, next);
      row.show(this.#describe(entry), entry.pegs ?? null);
    }
    byId(`${this.#id}-none`).hidden = entries.length > 0;
  }
}

class StreamRow {
  item;
  #facts = element("span");
  #picture = element("figure", { hidden: true });
  /** @type {Board | undefined} */
  #board;

  /**
   * @param {string} route
   * @param {string} name
   */
  constructor(route, name) {
    const { href } = address("./", { stream: `${route}/${name}` });
    const words = element("div", {}, element("a", { href }, name), this.#facts);
    this.item = element("li", {}, words, this.#picture);
  }

  /**
   * @param {string} facts
   * @param {Pegs | null} pegs
   */
  show(facts, pegs) {
    setText(this.#facts, facts);
    this.#picture.hidden = pegs === null;
    if (pegs === null) return;
    this.#board ??= new Board(this.#picture, { hasLabels: false });
    this.#board.show({ pegs });
  }
}

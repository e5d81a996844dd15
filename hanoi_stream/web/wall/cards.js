// The wall's cards: a game's name, its board, and how it stands.
//
// A card is changed in place, and a new one goes to the end. So a card stays where
// the class last saw it, keeps the focus, and is still there when a click lands.

import { Board } from "#web/board/board.js";
import { address } from "#web/net/http.js";
import { element, setText } from "#web/shared/dom.js";
import { counted, numeral } from "#web/shared/words.js";

/** @import { GameEntry } from "#web/shared/types.js" */

/** Ways to divide the screen. They are few, so that cards seldom change their size. */
const GRIDS = [
  { across: 2, down: 1 },
  { across: 4, down: 2 },
  { across: 6, down: 3 },
  { across: 8, down: 4 },
  { across: 10, down: 6 },
  { across: 14, down: 8 },
];
const FINEST_GRID = { across: 20, down: 10 };

const FLIGHT_SECONDS = 0.35;
const MOST_ANIMATED = 32; // with more cards, disks jump: flights would cost too much
const LONGEST_COUNT = 99_999; // that fits on a card
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

const collator = new Intl.Collator(undefined, { numeric: true });

export class Cards {
  #list;
  /** @type {Map<string, Card>} By name. */
  #cards = new Map();

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
  }

  /** @param {GameEntry[]} games */
  show(games) {
    this.#removeAllBut(games);
    this.#divideScreen(games.length);
    const seconds = games.length > MOST_ANIMATED ? 0 : FLIGHT_SECONDS;
    const newItems = [];
    for (const game of sortedByName(games)) {
      let card = this.#cards.get(game.name);
      if (card === undefined) {
        card = new Card(game.name);
        this.#cards.set(game.name, card);
        newItems.push(card.item);
      }
      card.show(game, seconds);
    }
    this.#list.append(...newItems);
  }

  /** @param {GameEntry[]} games */
  #removeAllBut(games) {
    const names = new Set(games.map((game) => game.name));
    for (const [name, card] of this.#cards) {
      if (names.has(name)) continue;
      card.item.remove();
      this.#cards.delete(name);
    }
  }

  /** @param {number} count */
  #divideScreen(count) {
    const grid = GRIDS.find(({ across, down }) => across * down >= count);
    const { across, down } = grid ?? FINEST_GRID;
    this.#list.style.setProperty("--across", String(across));
    this.#list.style.setProperty("--down", String(down));
  }
}

/**
 * Returns the games sorted by name, with team-2 before team-10.
 * @param {GameEntry[]} games
 */
function sortedByName(games) {
  return games.toSorted((a, b) => collator.compare(a.name, b.name));
}

class Card {
  item;
  #picture = element("figure");
  #board = new Board(this.#picture, { hasLabels: false });
  #moves = element("span", { className: "soft" });
  #standing = element("strong");

  /** @param {string} name */
  constructor(name) {
    const { href } = address("./", { stream: `live/${name}` });
    const link = element("a", { href, title: name, dir: "auto" }, name);
    const facts = element("p", {}, this.#moves, " ", this.#standing);
    this.item = element("li", { className: "card" }, link, this.#picture, facts);
  }

  /**
   * @param {GameEntry} game
   * @param {number} seconds How long a moved disk travels.
   */
  show(game, seconds) {
    const { tone, text } = standingOf(game);
    setText(this.#standing, text);
    if (this.item.dataset.tone !== tone) this.item.dataset.tone = tone;

    const { pegs } = game;
    this.#picture.toggleAttribute("hidden", pegs === null);
    setText(this.#moves, pegs === null ? "" : countMoves(game.step));
    if (pegs !== null) this.#board.show({ pegs }, seconds);
  }
}

/** @param {GameEntry} game */
function standingOf({ pegs, ended, remaining }) {
  if (pegs === null) return { tone: "bad", text: "Damaged" };
  if (ended === "solved") return { tone: "good", text: "Solved" };
  if (ended === "illegal") return { tone: "bad", text: "Illegal move" };
  if (ended !== null) return { tone: "warn", text: "Stopped" };
  if (remaining === 0) return { tone: "good", text: "At the goal" };
  return { tone: "plain", text: `${shortNumeral(Number(remaining))} to go` };
}

/** @param {bigint} step */
function countMoves(step) {
  if (step <= LONGEST_COUNT) return counted(step, "move");
  return `${shortNumeral(Number(step))} moves`;
}

/**
 * Returns a numeral, rounded like 2×10¹⁹ if it is long. The CSV file has all its
 * digits.
 * @param {number} count
 */
function shortNumeral(count) {
  if (count <= LONGEST_COUNT) return numeral(count);
  const [digit, power] = count.toExponential(0).split("e+");
  const raised = [...power].map((figure) => SUPERSCRIPTS[Number(figure)]);
  return `${digit}×10${raised.join("")}`;
}

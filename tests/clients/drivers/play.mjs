// Plays with hanoi.mjs, on Node or in a page. See `Player` in ../programs.py. The tests
// put this file beside a copy of the client.
//
// On Node, each line of input is a JSON list of calls, and is answered with one line.

/** @type {typeof import("../../../clients/javascript/hanoi.mjs")} */
const { events, Game } = await import(new URL("hanoi.mjs", import.meta.url).href);

/** @type {import("../../../clients/javascript/hanoi.mjs").Game} */
let game;

/**
 * Returns the outcomes as JSON, in which only a BigInt turns into text.
 * @param {string[]} calls
 */
export async function play(calls) {
  const outcomes = await Promise.all(calls.map((call) => begin(call).catch(failure)));
  return JSON.stringify(outcomes, (_, value) => {
    return typeof value === "bigint" ? `${value}` : value;
  });
}

/** @param {string} call */
async function begin(call) {
  /** @type {any[]} */
  const [verb, first, second, ...rest] = call.split(" ");
  if (verb === "move") return game.move(first, second);
  if (verb === "undo") return game.undo();
  if (verb === "end") return game.end();
  if (verb === "watch") return watch(first);
  if (verb === "create") {
    game?.close();
    game = await Game.create(first, second, JSON.parse(rest.join(" ")));
    return { ...state(), key: game.key };
  }
  if (verb === "close") game.close();
  if (verb === "hinted") game.countHint();
  if (verb === "refused") game.countRefused();
  return state();
}

function state() {
  return { step: game.step, pegs: game.pegs, remaining: game.remaining };
}

/** @param {string} url */
async function watch(url) {
  const undos = [];
  let hello;
  for await (const event of events(url)) {
    if (event.type === "hello") hello = event;
    if (event.type === "move" && event.undo) undos.push(event.step);
  }
  return { game: hello?.game ?? false, total: hello?.total, undos };
}

/** @param {any} error */
function failure(error) {
  if (error.name === "AbortError") return { error: "Cancelled" };
  const { code, message, step, pegs } = error;
  const name = error.constructor.name.replace("Error", "");
  return { error: name, code, message, step, pegs };
}

if (globalThis.process) {
  const { createInterface } = await import("node:readline");
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(await play(JSON.parse(line)));
  }
}

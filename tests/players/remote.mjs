// The page's player, worked through lines of JSON by test_cases.py.

import { createInterface } from "node:readline";
import { Player } from "../../hanoi_stream/web/player.js";
import * as wording from "../../hanoi_stream/web/wording.js";

const STEPS = ["step", "first", "total", "focus", "limit", "moves"];

/** @type {any} */
let player;
/** @type {Map<number, (event: any) => void>} */
const listeners = new Map();
/** @type {unknown[][]} */
const calls = [];
let reads = 0;

/** @type {import("../../hanoi_stream/web/types.js").Reader} */
function reader(request, onEvent) {
  const number = ++reads;
  listeners.set(number, onEvent);
  calls.push(["open", number, request]);
  return () => calls.push(["close", number]);
}

/** @type {(key: string, value: any) => any} */
const readSteps = (key, value) =>
  STEPS.includes(key) && value !== null ? BigInt(value) : value;
/** @type {(key: string, value: any) => any} */
const writeSteps = (_, value) => (typeof value === "bigint" ? String(value) : value);

for await (const line of createInterface({ input: process.stdin })) {
  const { options, read, event, command, step, number } = JSON.parse(line, readSteps);
  if (options) player = new Player(reader, options, () => {});
  else if (event) listeners.get(read)?.(event);
  else player[command](step ?? number);
  const words = [
    wording.stateLabel(player),
    wording.caption(player),
    wording.stepLabel(player),
    wording.paceLabel(player),
    ...wording.notices(player).map(({ text }) => text),
  ];
  console.log(JSON.stringify({ calls: calls.splice(0), words }, writeSteps));
}

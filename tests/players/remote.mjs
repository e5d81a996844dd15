// The page's player, worked through lines of JSON by test_cases.py.

import { createInterface } from "node:readline";
import { CallStepper } from "../../hanoi_stream/web/calls/stepper.js";
import { Player } from "../../hanoi_stream/web/player/player.js";
import * as wording from "../../hanoi_stream/web/player/wording.js";
import { Review } from "../../hanoi_stream/web/review/review.js";

const STEPS = ["step", "first", "total", "focus", "written", "limit", "moves"];

/** @type {any} */
let player;
/** @type {any} */
let stepper;
/** @type {any} */
let review;
/** @type {Map<number, (event: any) => void>} */
const listeners = new Map();
/** @type {unknown[][]} */
const calls = [];
let reads = 0;

/** @type {import("../../hanoi_stream/web/shared/types.js").Reader} */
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

/** @param {bigint | null} step */
function goTo(step) {
  if (step !== null) player.goTo(step);
}

function chart() {
  /** @type {(lost: number, at: number) => bigint} */
  const remaining = (lost, at) => review.fewest + BigInt(lost - at);
  return review.isWanted ? [`Chart: ${review.lost.map(remaining).join(" ")}`] : [];
}

for await (const line of createInterface({ input: process.stdin })) {
  const { options, read, event, command, step, number } = JSON.parse(line, readSteps);
  if (options) {
    player = new Player(reader, options, () => {});
    stepper = new CallStepper(player, reader, () => {});
    review = new Review(player, reader, () => {});
  } else if (event) listeners.get(read)?.(event);
  else if (command === "stepCall") stepper.stepBy(number);
  else if (command === "mistake") review.findMistake(number, goTo);
  else player[command](step ?? number);
  if (command === "tick") review.tick(number);
  stepper.followPlayer();
  const { moment } = stepper;
  const words = [
    wording.stateLabel(player),
    moment ? wording.describeMoment(moment) : wording.caption(player),
    wording.stepLabel(player),
    wording.paceLabel(player),
    ...chart(),
    ...wording.notices(player).map(({ text }) => text),
  ];
  console.log(JSON.stringify({ calls: calls.splice(0), words }, writeSteps));
}

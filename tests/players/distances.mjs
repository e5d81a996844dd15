// Answers each line, a position and a goal, with the page's distance and best move.

import { createInterface } from "node:readline";
import { bestMove, distance } from "../../hanoi_stream/web/shared/distance.js";

for await (const line of createInterface({ input: process.stdin })) {
  const [pegs, goal] = JSON.parse(line);
  console.log(JSON.stringify([String(distance(pegs, goal)), bestMove(pegs, goal)]));
}

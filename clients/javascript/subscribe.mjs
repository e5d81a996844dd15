// Print each move of a hanoi-stream as STEP DISK FROM TO.
//
//   npm install
//   node subscribe.mjs ws://127.0.0.1:8765/live/main

import { once } from "node:events";
import { events } from "./hanoi.mjs";

process.stdout.on("error", () => process.exit(0)); // a closed pipe

try {
  if (process.argv.length !== 3) throw new Error("usage: node subscribe.mjs URL");
  for await (const event of events(process.argv[2])) {
    if (event.type !== "move") continue;
    const line = `${event.step} ${event.disk} ${event.from} ${event.to}\n`;
    if (!process.stdout.write(line)) await once(process.stdout, "drain");
  }
} catch (error) {
  if (!(error instanceof Error)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}

// Never run: the type checker holds hanoi.d.mts to what a user relies on.

import { events, StreamError } from "../../../clients/javascript/hanoi.mjs";

try {
  for await (const event of events("ws://127.0.0.1:8765", { retryFor: 5 })) {
    if (event.type === "move") {
      console.log(event.after[event.to].includes(event.disk), event.step + 1n);
    }
    // @ts-expect-error: only a move has a disk
    console.log(event.disk);
  }
} catch (error) {
  if (error instanceof StreamError) console.log(error.code.toUpperCase());
}

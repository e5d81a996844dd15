// Never run: the type checker holds hanoi.d.mts to what a user relies on.

import {
  events,
  Game,
  IllegalMoveError,
  StreamError,
} from "../../../clients/javascript/hanoi.mjs";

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

const game = await Game.create("ws://127.0.0.1:8765", "team-1", { disks: 3 });
try {
  const { remaining } = await game.move("A", "C");
  console.log(game.step + remaining + 1n, game.pegs.C.length);
  // @ts-expect-error: there is no such peg
  await game.move("A", "D");
} catch (error) {
  if (error instanceof IllegalMoveError) console.log(error.step + 1n, error.pegs.A);
}

// Prints each scene of `shown` as its step, its pegs and its move, or "-" after a jump.
//
//   node show.mjs URL

/** @type {typeof import("../../../clients/javascript/hanoi.mjs")} */
const { shown, StreamError } = await import(new URL("hanoi.mjs", import.meta.url).href);

try {
  for await (const { step, pegs, move } of shown(process.argv[2])) {
    const position = [pegs.A, pegs.B, pegs.C].join("/");
    console.log(`${step} ${position} ${move ? move.from + move.to : "-"}`);
    // A caller may do as it likes with what it is given.
    for (const stack of Object.values(pegs)) stack.push(99);
  }
} catch (error) {
  if (!(error instanceof StreamError)) throw error;
  console.log(error.code);
}

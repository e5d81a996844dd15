// Reads a stream, looks at every move's pegs, and prints the moves, disks and seconds.
//
//   node consumer.mjs ours|plain URL

import { once } from "node:events";
import { decode } from "@msgpack/msgpack";
import { WebSocket } from "ws";
import { events } from "../../clients/javascript/hanoi.mjs";

const [reader, url] = process.argv.slice(2);
let moves = 0;
let disks = 0;

/** @param {any} event */
function look(event) {
  if (event.type !== "move") return;
  const { before, after } = event;
  moves += 1;
  disks += before.A.length + before.B.length + before.C.length;
  disks += after.A.length + after.B.length + after.C.length;
}

const began = performance.now();
if (reader === "ours") {
  for await (const event of events(url)) look(event);
} else {
  const socket = new WebSocket(url);
  socket.on("message", (data) => look(decode(/** @type {Buffer} */ (data))));
  await once(socket, "close");
}
console.log(moves, disks, (performance.now() - began) / 1000);

// Node's ws at its best: payloads built beforehand, and a thousand sends to a corked
// socket at a time.
import { readFileSync } from "node:fs";
import { WebSocketServer } from "ws";

const port = Number(process.argv[2]);
const data = readFileSync(process.argv[3]);
const width = Number(process.argv[4]);
const count = Number(process.argv[5]);

const payloads = Array.from({ length: data.length / width }, (_, n) =>
  data.subarray(n * width, (n + 1) * width),
);
/** @type {(() => void)[]} */
const pumps = [];

const options = { host: "127.0.0.1", port, perMessageDeflate: false };
new WebSocketServer(options).on("connection", (client, { socket }) => {
  client.on("error", () => {});
  const pump = () => {
    if (client.readyState !== client.OPEN) return;
    socket.cork();
    for (const payload of payloads) client.send(payload);
    socket.uncork();
    if (socket.writableLength) socket.once("drain", () => setImmediate(pump));
    else setImmediate(pump);
  };
  pumps.push(pump);
  if (pumps.length === count) {
    for (const start of pumps) setImmediate(start);
  }
});

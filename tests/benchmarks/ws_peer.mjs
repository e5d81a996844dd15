// Node's ws at its best: payloads built beforehand, and a thousand sends to a corked socket at a time.
import { readFileSync } from "node:fs";
import { WebSocketServer } from "ws";

const [port, file, width, count] = process.argv.slice(2).map((word) => Number(word) || word);
const data = readFileSync(file);
const payloads = Array.from({ length: data.length / width }, (_, n) => data.subarray(n * width, (n + 1) * width));
const pumps = [];

new WebSocketServer({ host: "127.0.0.1", port, perMessageDeflate: false }).on("connection", (client, { socket }) => {
  client.on("error", () => {});
  const pump = () => {
    if (client.readyState !== client.OPEN) return;
    socket.cork();
    for (const payload of payloads) client.send(payload);
    socket.uncork();
    if (socket.writableLength) socket.once("drain", () => setImmediate(pump));
    else setImmediate(pump);
  };
  if (pumps.push(pump) === count) pumps.forEach((start) => setImmediate(start));
});

// A hanoi-stream client for Node 20 and browsers. Steps are BigInts, so they are exact up to 2^64-1.

import { decodeMulti } from "@msgpack/msgpack";

// Node 20 has no WebSocket of its own.
const Socket = globalThis.WebSocket ?? (await import("ws")).default;
const MOST_WAITING = 10_000;

export class StreamError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** One `hello`, each move once, and `end`, however often the connection is lost. */
export async function* events(url, { retryFor = 30, signal } = {}) {
  const address = new URL(url), query = address.searchParams;
  query.delete("encoding");
  let step = null, stop = null;
  let deadline = Date.now() + 1000 * Math.min(2, retryFor); // a wrong address should fail soon
  for (;;) {
    let trouble = step === null ? "no connection" : "the connection was lost";
    for await (const event of connection(address, signal)) {
      if (event.type === "error") {
        if (event.code !== "unavailable") throw new StreamError(event);
        trouble = event.message;
        break;
      }
      deadline = null;
      if (event.type === "hello" && step === null) {
        query.set("id", event.id);
        if (query.has("limit")) stop = event.step + BigInt(query.get("limit"));
      } else if (!["move", "clock", "end"].includes(event.type)) continue;
      if (event.type !== "clock") step = event.step;
      yield event;
      if (event.type === "end") return;
    }
    deadline ??= Date.now() + 1000 * retryFor;
    if (Date.now() > deadline) {
      throw new StreamError({ code: "unavailable", message: `gave up on ${address.host}: ${trouble}` });
    }
    if (step !== null) query.set("since", step);
    if (stop !== null) query.set("limit", stop - step);
    await new Promise((wake) => setTimeout(wake, 100 + 400 * Math.random()));
  }
}

/** The events of one connection, until it closes. */
async function* connection(address, signal) {
  signal?.throwIfAborted();
  const socket = new Socket(address.href);
  const waiting = [];
  let open = true, wake = () => {};
  const close = () => {
    open = false;
    socket.onmessage = null;
    if (socket.terminate) socket.terminate();
    else socket.close();
    wake();
  };
  socket.binaryType = "arraybuffer";
  socket.onclose = socket.onerror = close;
  socket.onmessage = ({ data }) => {
    // A browser cannot slow its socket down. So when far behind, hang up; `since` fetches the rest.
    if (waiting.push(data) >= MOST_WAITING) close();
    wake();
  };
  signal?.addEventListener("abort", close);
  try {
    while (open || waiting.length) {
      if (!waiting.length) await new Promise((resolve) => (wake = resolve));
      for (const message of waiting.splice(0)) {
        // Without useBigInt64, steps above 2^53 are rounded in silence.
        for (const event of decodeMulti(message, { useBigInt64: true })) {
          signal?.throwIfAborted();
          yield withBigSteps(event);
        }
      }
    }
    signal?.throwIfAborted();
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}

function withBigSteps(event) {
  for (const key of ["step", "first", "total"]) {
    if (Number.isInteger(event[key])) event[key] = BigInt(event[key]);
  }
  return event;
}

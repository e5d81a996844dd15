// Talking to the server. Addresses are relative, so the page also works under a path prefix.

const query = new URLSearchParams(location.search);

/** An address beside this page that carries the view token, if there is one. */
export function address(path, parameters = {}) {
  const url = new URL(path, location.href);
  url.hash = url.search = "";
  for (const [key, value] of Object.entries({ ...parameters, token: query.get("token") })) {
    if (value != null) url.searchParams.set(key, value);
  }
  url.search = url.search.replaceAll("%2F", "/");
  return url;
}

/** The server's `error` event, or a lost connection, whose code is "unavailable". */
export class Trouble extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** Calls `take` with each event until it returns true. Rejects with Trouble, or when aborted. */
function converse(url, signal, take, request) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const socket = new WebSocket(url.href.replace("http", "ws"));
    const finish = (settle, value) => {
      signal?.removeEventListener("abort", abort);
      socket.onmessage = socket.onclose = null;
      // Closing in mid-handshake makes browsers log an error and delay the next attempt.
      if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
      else socket.close();
      settle(value);
    };
    const abort = () => finish(reject, signal.reason);
    signal?.addEventListener("abort", abort);
    if (request) socket.onopen = () => socket.send(JSON.stringify(request));
    socket.onclose = () => finish(reject, new Trouble({ code: "unavailable", message: "" }));
    socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      // Steps above 2^53 come as text.
      for (const key of ["step", "first", "total"]) if (event[key] != null) event[key] = BigInt(event[key]);
      if (event.type === "error") finish(reject, new Trouble(event));
      else if (take(event)) finish(resolve, event);
    };
  });
}

/** Reads a stream such as "live/main" up to its `end`. */
export function read(stream, parameters, signal, take) {
  const [route, ...name] = stream.split("/");
  const path = `./${encodeURIComponent(route)}${name.length ? "/" : ""}${encodeURIComponent(name.join("/"))}`;
  return converse(address(path, { ...parameters, encoding: "json" }), signal, (event) => {
    take(event);
    return event.type === "end";
  });
}

export function control(request) {
  return converse(address("control"), null, (event) => event.type === "ok", request);
}

export async function listStreams() {
  const response = await fetch(address("api/streams"));
  if (!response.ok) throw new Error(response.status === 401 ? await response.text() : response.statusText);
  return response.json();
}

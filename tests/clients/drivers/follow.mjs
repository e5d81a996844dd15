// Runs hanoi.mjs with short timeouts, on Node or in a page. See `Options` in
// ../programs.py. The tests put this file beside a copy of the client.
//
//   node follow.mjs URL RETRY_FOR TIMEOUT PAUSE

/**
 * Returns the exit code.
 * @param {string[]} args
 * @param {(line: string) => void} print
 */
export async function follow([url, ...numbers], print) {
  /** @type {typeof import("../../../clients/javascript/hanoi.mjs")} */
  const { events } = await import(new URL("hanoi.mjs", import.meta.url).href);
  const [retryFor, timeout, pause] = numbers.map(Number);
  try {
    for await (const event of events(url, { retryFor, timeout })) {
      if (event.type === "hello" && pause !== undefined) {
        print("hello");
        await new Promise((resolve) => setTimeout(resolve, 1000 * pause));
      }
      if (event.type === "move") {
        print(`${event.step} ${event.disk} ${event.from} ${event.to}`);
      }
    }
    return 0;
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    print(`error: ${error.message}`);
    return 1;
  }
}

if (globalThis.process) {
  process.exitCode = await follow(process.argv.slice(2), console.log);
  // Node's own WebSocket cannot let go of a frozen server.
  if (process.env.WITHOUT_WS) process.exit();
}

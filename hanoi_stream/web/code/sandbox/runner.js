// A worker that runs one script in a Python of its own, as a process would.
//
// It says "ready", posts each piece of output at once, and then says how it ended. So
// nothing is lost if the judge has to end it in an endless loop.

import { startPython } from "#web/code/sandbox/python.js";

/** @import { Script } from "#web/code/types.js" */

// The snapshot would give each run the same random numbers. The last two lines are what
// a process does as it exits.
const LAUNCH = `
import atexit, os, random, runpy, sys
random.seed()
os.environ.update(script["variables"])
sys.argv = script["argv"]
runpy.run_path(sys.argv[0], run_name="__main__")
atexit._run_exitfuncs()
if not getattr(sys.stdout, "closed", True): sys.stdout.flush()
`;

self.onmessage = ({ ports: [judge] }) => {
  judge.onmessage = async ({ data: { pyodide, snapshot } }) => {
    try {
      const python = await startPython(pyodide, { _loadSnapshot: snapshot });
      judge.onmessage = ({ data }) => judge.postMessage(run(python, data, judge));
      judge.postMessage("ready");
    } catch (error) {
      reportError(error);
    }
  };
};

/**
 * @param {any} python
 * @param {Script} script
 * @param {MessagePort} judge
 */
function run(python, script, judge) {
  for (const [path, text] of Object.entries(script.files)) {
    python.FS.mkdirTree(python.PATH.dirname(path));
    python.FS.writeFile(path, text);
  }
  python.setStdin({ read: readerOf(script.input) });
  python.setStdout({ write: writerTo(judge) });
  python.setStderr({ write: (/** @type {Uint8Array} */ bytes) => bytes.length });
  try {
    python.runPython(LAUNCH, { globals: python.toPy({ script }) });
    return { code: 0, errors: "" };
  } catch (/** @type {any} */ error) {
    if (typeof error?.status === "number") return { code: error.status, errors: "" };
    return { code: 1, errors: String(error?.message) };
  }
}

/** @param {string} text */
function readerOf(text) {
  let unread = new TextEncoder().encode(text);
  return (/** @type {Uint8Array} */ buffer) => {
    const some = unread.subarray(0, buffer.length);
    buffer.set(some);
    unread = unread.subarray(some.length);
    return some.length;
  };
}

/** @param {MessagePort} port */
function writerTo(port) {
  return (/** @type {Uint8Array} */ bytes) => {
    // The bytes are a view of Python's whole memory, so they are copied.
    const copy = bytes.slice();
    port.postMessage(copy, [copy.buffer]);
    return bytes.length;
  };
}

// Holds the client's reader to a msgpack library, on a move with each byte changed in
// every way. Prints how many changed moves both have read.
//
//   node decoders.mjs HEX LIBRARY

import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [hex, library] = process.argv.slice(2);
const { decodeMulti } = createRequire(import.meta.url)(library);
const client = new URL("../../../clients/javascript/hanoi.mjs", import.meta.url);
const source = `${readFileSync(client, "utf8").replace(/import\("ws"\)/, "{}")}
export { Decoder };`;
const { Decoder } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

/** @param {() => any} read Returns the fields that a move has, or null if it fails. */
function fieldsOf(read) {
  try {
    const { type, step, disk, from, to, delay, before, after } = read();
    return { type, step, disk, from, to, delay, before, after };
  } catch {
    return null;
  }
}

/** @type {(key: string, value: unknown) => unknown} */
const exact = (_, value) => {
  if (value instanceof Uint8Array) return "BINARY";
  return typeof value === "bigint" ? Number(value) : value;
};

let compared = 0;
for (let at = 0; at < hex.length / 2; at++) {
  for (let value = 0; value < 256; value++) {
    const bytes = Uint8Array.from(Buffer.from(hex, "hex"));
    if (bytes[at - 1] === 0xa1 && value >= 0x80) continue; // a letter that is not UTF-8
    bytes[at] = value;
    const theirs = fieldsOf(
      () => decodeMulti(bytes, { useBigInt64: true }).next().value,
    );
    const text = JSON.stringify(theirs, exact);
    // The client has no use for binary and extension values, or for broken text.
    if (!/^{"type":"move"[ -~]*$/.test(text) || /BINARY|"data":|T\d\d:/.test(text))
      continue;
    const ours = fieldsOf(() => new Decoder(bytes).nextEvent());
    deepStrictEqual(JSON.stringify(ours, exact), text, `byte ${at} as ${value}`);
    compared += 1;
  }
}
console.log(compared);

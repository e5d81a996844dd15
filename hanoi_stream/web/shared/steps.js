// Steps are BigInts. This compares them, and reads them from people and from JSON.

const STEP_KEYS = new Set(["step", "first", "total", "focus", "written"]);
const STEP = /^(\d+)(?:(\^|e)(\d\d?))?([+-]\d+)?$/;

/** @type {(a: bigint, b: bigint) => bigint} */
// biome-ignore lint/complexity/useMathMinMax: Math.min throws on a BigInt
export const min = (a, b) => (a < b ? a : b);
/** @type {(a: bigint, b: bigint) => bigint} */
// biome-ignore lint/complexity/useMathMinMax: Math.max throws on a BigInt
export const max = (a, b) => (a > b ? a : b);

/**
 * Returns the exact step for text like 1,000, 1e15, 10^15 or 2^64-1, or else null.
 * @param {string} text
 */
export function parseStep(text) {
  const found = STEP.exec(text.toLowerCase().replace(/[\s,_]/g, ""));
  if (!found) return null;
  const [, base, operator, power = "0", offset = "0"] = found;
  if (operator === "^") return BigInt(base) ** BigInt(power) + BigInt(offset);
  return BigInt(base) * 10n ** BigInt(power) + BigInt(offset);
}

/**
 * Parses the server's JSON, with its steps as BigInts. A step above 2^53 comes as text,
 * so none is rounded.
 * @param {string} json
 */
export function parseEvent(json) {
  const parsed = JSON.parse(json);
  convertSteps(parsed);
  return parsed;
}

/**
 * Turns the steps within a value into BigInts, in place.
 * @param {unknown} value
 */
export function convertSteps(value) {
  if (value === null || typeof value !== "object") return;
  for (const [key, inner] of Object.entries(value)) {
    // A traced program may well have a parameter called `first` or `step`.
    if (key === "args" || inner === null) continue;
    if (STEP_KEYS.has(key)) Object.assign(value, { [key]: BigInt(inner) });
    else convertSteps(inner);
  }
}

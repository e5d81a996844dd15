// Steps are BigInts. This compares them, and reads them as people type them.

const STEP = /^(\d+)(?:(\^|e)(\d\d?))?([+-]\d+)?$/;

/** @type {(a: bigint, b: bigint) => bigint} */
// biome-ignore lint/complexity/useMathMinMax: Math.min throws on a BigInt
export const min = (a, b) => (a < b ? a : b);
/** @type {(a: bigint, b: bigint) => bigint} */
// biome-ignore lint/complexity/useMathMinMax: Math.max throws on a BigInt
export const max = (a, b) => (a > b ? a : b);

/**
 * 1,000 or 1e15 or 10^15 or 2^64-1, exactly. Anything else gives null.
 * @param {string} text
 */
export function parseStep(text) {
  const found = STEP.exec(text.toLowerCase().replace(/[\s,_]/g, ""));
  if (!found) return null;
  const [, base, operator, power = "0", offset = "0"] = found;
  if (operator === "^") return BigInt(base) ** BigInt(power) + BigInt(offset);
  return BigInt(base) * 10n ** BigInt(power) + BigInt(offset);
}

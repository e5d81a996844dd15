// Numbers, moves and a user's text, as the page writes them.

/** @import { Action, Attempt, Round } from "#web/shared/types.js" */

/** @param {number | bigint} number */
export function numeral(number) {
  if (typeof number === "number" && number < 100) {
    return number.toLocaleString("en", { maximumSignificantDigits: 3 });
  }
  return number.toLocaleString("en", { maximumFractionDigits: 0 });
}

/**
 * @param {number | bigint} count
 * @param {string} noun
 */
export function counted(count, noun) {
  const written = numeral(count);
  return written === "1" ? `1 ${noun}` : `${written} ${noun}s`;
}

/**
 * Returns a user's text with escapes for control characters, which are invisible or
 * would reorder the text around them.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return `\\u${code.padStart(4, "0")}`;
  });
}

/** @param {Action | Attempt} action */
export function describeMove({ disk, from, to }) {
  const what = disk === null ? "a disk" : `disk ${disk}`;
  return `${what} from ${from} to ${to}`;
}

/** @param {Round} round */
export function describeRound({ number, disks, hints }) {
  return `Round ${number}: ${counted(disks, "disk")}${hints ? "" : ", no hints"}`;
}

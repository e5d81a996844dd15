// Splits source code into the pieces that are coloured. It need not understand them.

/** @typedef {{ kind: string, text: string }} Token `kind` is "" for plain text. */

const KEYWORDS = `
  and async await bool boolean break byte case catch char class const continue def
  default do double elif else enum except export false False final finally float for
  foreach function if import in include int let long namespace new None not null or
  private protected public return self short static string struct switch this throw true
  True try unsigned using var void while with yield`;

// A closing mark may be missing, so that no search ever has to go back.
const STRING = String.raw`"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?`;
const PYTHON = {
  comment: "#.*",
  string: `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRING}`,
};
const OTHERS = {
  comment: String.raw`//.*|/\*[^]*?(?:\*/|$)`,
  string: `\`[^\`]*\`?|${STRING}`,
};
const WORDS = {
  number: String.raw`\b\d[\w.]*`,
  keyword: String.raw`\b(?:${KEYWORDS.trim().split(/\s+/).join("|")})\b`,
};

/**
 * Returns the tokens of each line.
 * @param {string} source Its lines end in "\n" alone.
 * @param {string} language
 */
export function tokenLines(source, language) {
  const patterns = { ...(language === "python" ? PYTHON : OTHERS), ...WORDS };
  const kinds = Object.keys(patterns);
  const groups = Object.values(patterns).map((pattern) => `(${pattern})`);
  /** @type {Token[][]} */
  const lines = [[]];

  /** @type {(kind: string, text: string) => void} */
  function add(kind, text) {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (piece) lines[lines.length - 1].push({ kind, text: piece });
    }
  }

  let done = 0;
  for (const found of source.matchAll(new RegExp(groups.join("|"), "g"))) {
    add("", source.slice(done, found.index));
    add(kinds[found.slice(1).findIndex(Boolean)], found[0]);
    done = found.index + found[0].length;
  }
  add("", source.slice(done));
  return lines;
}

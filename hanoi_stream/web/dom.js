// Strings become text nodes here, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Leaves unchanged text alone, so that screen readers do not repeat it. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function showTrouble(id, text) {
  setText(id, text);
  byId(id).hidden = !text;
}

export const numeral = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });

export const counted = (count, thing) => `${numeral(count)} ${thing}${Number(count) === 1 ? "" : "s"}`;

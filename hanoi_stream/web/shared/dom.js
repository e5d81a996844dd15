// Small helpers for the document. Strings become text nodes here, never markup.

const SVG = "http://www.w3.org/2000/svg";

/**
 * Returns the first element that matches. Throws if there is none of this type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`${selector} is no ${type.name}`);
}

/** @param {string} id */
export function byId(id) {
  return find(`#${id}`, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/**
 * Returns a new SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/**
 * Sets a node's text only if it differs, so that screen readers do not repeat it.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Scrolls a list, and nothing around it, so that an item and its neighbours show.
 * @param {HTMLElement} item
 * @param {HTMLElement} list It must be positioned.
 */
export function reveal(item, list) {
  const spare = Math.max(0, list.clientHeight - item.offsetHeight);
  const margin = Math.min(2 * item.offsetHeight, spare / 2);
  const least = item.offsetTop - spare + margin;
  const most = item.offsetTop - margin;
  list.scrollTop = Math.max(least, Math.min(list.scrollTop, most));
}

/**
 * Turns a switch on or off. It is a button, since a checkbox is too small for a finger.
 * @param {Element} button
 * @param {boolean} isOn
 */
export function setSwitch(button, isOn) {
  button.setAttribute("aria-checked", String(isOn));
}

const TOAST_MS = 4000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastTimer;

/**
 * Shows a short answer to something that the viewer did, for a few seconds.
 * @param {string} text
 */
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(toast, TOAST_MS, "");
}

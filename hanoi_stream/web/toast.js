// A short answer to something that the viewer did. It goes away by itself.

import { byId } from "./dom.js";

const SHOWN_MS = 4000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** @param {string} text */
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(toast, SHOWN_MS, "");
}

// Light or dark: as the system says, until the viewer chooses.

import { byId } from "#web/shared/dom.js";
import { recall, remember } from "#web/shared/storage.js";

const { style } = document.documentElement;

function isDark() {
  if (style.colorScheme) return style.colorScheme === "dark";
  return matchMedia("(prefers-color-scheme: dark)").matches;
}

export function openTheme() {
  style.colorScheme = recall("localStorage", "theme") ?? "";
  byId("theme").onclick = () => {
    style.colorScheme = isDark() ? "light" : "dark";
    remember("localStorage", "theme", style.colorScheme);
  };
}

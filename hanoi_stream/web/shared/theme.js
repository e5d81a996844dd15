// Light or dark: as the system says, until the viewer chooses.

import { byId } from "#web/shared/dom.js";
import { recall, remember } from "#web/shared/storage.js";

const { dataset } = document.documentElement;

function isDark() {
  if (dataset.theme) return dataset.theme === "dark";
  return matchMedia("(prefers-color-scheme: dark)").matches;
}

export function openTheme() {
  const chosen = recall("localStorage", "theme");
  if (chosen) dataset.theme = chosen;
  byId("theme").onclick = () => {
    dataset.theme = isDark() ? "light" : "dark";
    remember("localStorage", "theme", dataset.theme);
  };
}

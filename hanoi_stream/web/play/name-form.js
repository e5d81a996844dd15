// The dialog in which a player gives a name, to be watched under it.

import { getJson, insist, LOST, Refusal } from "#web/net/http.js";
import { byId, find, setText } from "#web/shared/dom.js";

/** @type {Record<string, string>} Words for a pupil, by the code of the refusal. */
const TROUBLES = {
  exists: "That name is taken. Choose another, or add a number to it.",
  begun:
    "You have begun a game under this name. To go on with it, start the puzzle " +
    "afresh and give the name before you move. Or choose another name.",
  "bad-request": "Begin with a letter or digit. Use letters, digits, spaces and _ . -",
  unauthorized: "This server does not let you join. You can still play by yourself.",
  unavailable: "The server has no room for you now. You can still play by yourself.",
};

export async function takesPlayers() {
  try {
    const { players } = await insist(() => getJson("api/players"));
    return players > 0;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return false;
  }
}

/** @param {(name: string) => Promise<void>} join It throws a Refusal. */
export function openNameForm(join) {
  const dialog = find("#name-dialog", HTMLDialogElement);
  const field = find("input", HTMLInputElement, dialog);
  let isJoining = false;

  byId("give-name").onclick = () => {
    showTrouble("");
    dialog.showModal();
  };
  byId("name-cancel").onclick = () => dialog.close();
  field.oninput = () => showTrouble("");

  find("form", HTMLFormElement, dialog).onsubmit = async (event) => {
    event.preventDefault();
    if (isJoining) return;
    isJoining = true;
    showTrouble("");
    try {
      await join(field.value.trim().normalize());
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      showTrouble(explain(error));
      field.focus();
    } finally {
      isJoining = false;
    }
  };

  /** @param {string} text */
  function showTrouble(text) {
    setText(byId("name-trouble"), text);
    field.setAttribute("aria-invalid", String(text !== ""));
  }
}

/** @param {Refusal} refusal */
function explain({ code, message }) {
  if (message === LOST.message) return message;
  return TROUBLES[code] ?? TROUBLES.exists;
}

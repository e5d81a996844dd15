// The presenter's token, which a link brings after its #.

import { recall, remember } from "#web/shared/storage.js";

/**
 * Returns the token from the address, or null. It moves the token to the tab's storage,
 * since the address bar may be on a projector.
 */
function takeFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    remember("sessionStorage", "token", token);
    history.replaceState(null, "", location.pathname + location.search);
  }
  return token;
}

export const controlToken = takeFromAddress() ?? recall("sessionStorage", "token");

addEventListener("hashchange", () => {
  if (takeFromAddress()) location.reload();
});

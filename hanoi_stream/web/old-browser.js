// Tells a browser that is too old for the modules so. It is itself a classic script, in
// words that such a browser knows.

const hasImportMaps =
  "supports" in HTMLScriptElement && HTMLScriptElement.supports("importmap");
if (!(hasImportMaps && "structuredClone" in window)) {
  document.addEventListener("DOMContentLoaded", () => {
    document.body.textContent =
      "This browser is too old for this page. " +
      "It needs at least Safari 16.4, Chrome 100 or Firefox 108.";
  });
}

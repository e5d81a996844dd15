// Draws a stream on the canvas of example.html.

/** @import { Pegs } from "./hanoi.mjs" */

import { StreamError, shown } from "./hanoi.mjs";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const status = /** @type {HTMLElement} */ (document.querySelector("p"));

/** @param {Pegs} pegs */
function draw(pegs) {
  const stacks = [pegs.A, pegs.B, pegs.C];
  const disks = stacks.flat().length;
  const height = Math.min(30, 280 / disks);
  context.clearRect(0, 0, canvas.width, canvas.height);
  for (const [index, stack] of stacks.entries()) {
    const centre = 120 + 240 * index;
    context.fillStyle = "gray";
    context.fillRect(centre - 3, 10, 6, 290);
    for (const [level, disk] of stack.entries()) {
      const width = 30 + (190 * disk) / disks;
      const top = canvas.height - (level + 1) * height;
      context.fillStyle = `hsl(${(300 * disk) / disks} 70% 55%)`;
      context.fillRect(centre - width / 2, top, width, height - 1);
    }
  }
}

/** @param {string} url */
async function follow(url) {
  let caption = "";

  /** @param {boolean} connected */
  function onConnectionChange(connected) {
    if (connected) status.textContent = caption;
    else status.textContent = `${caption}: reconnecting`;
  }

  for await (const { step, pegs } of shown(url, { onConnectionChange })) {
    draw(pegs);
    caption = `Step ${step}`;
    status.textContent = caption;
  }
}

const query = new URLSearchParams(location.search);
const url = query.get("url") ?? "ws://127.0.0.1:8765/live/main";
while (true) {
  try {
    await follow(url);
    break;
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    status.textContent = error.message;
    if (!(error instanceof StreamError && error.code === "unavailable")) break;
    status.textContent += ". Trying again.";
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

// A player on the screen, with its controls and its clock. It knows no server, so an
// exported page has the very same one.

import { CallStepper } from "./call-stepper.js";
import { Controls } from "./controls.js";
import { byId, setText } from "./dom.js";
import { Player } from "./player.js";
import { Recursion } from "./recursion.js";
import { Stage } from "./stage.js";
import { counted, notices, stateLabel } from "./wording.js";

/** @import { Presenter } from "./presenter.js" */
/** @import { PlayerOptions, Reader } from "./types.js" */
/**
 * @typedef {object} Extras What a server's page adds.
 * @property {(player: Player, drawSoon: () => void) => Presenter | null} [lead]
 * @property {() => void} [onDraw]
 */

const TICK_MS = 33;
const LATEST_DRAW_MS = 500;

/**
 * It is first drawn at the next frame.
 * @param {string} title
 * @param {Reader} reader
 * @param {PlayerOptions} place
 * @param {Extras} extras
 */
export function openScreen(title, reader, place, { lead, onDraw } = {}) {
  document.body.classList.add("viewing");
  byId("viewer").hidden = false;
  byId("state").hidden = false;

  const drawSoon = oncePerFrame(draw);
  const player = new Player(reader, place, drawSoon);
  const presenter = lead?.(player, drawSoon) ?? null;
  const stage = new Stage();
  const findLeader = () => presenter?.activeLeader ?? null;
  const stepper = new CallStepper(player, reader, drawSoon, findLeader);
  const recursion = new Recursion(player, reader, stepper, drawSoon);
  const controls = new Controls(player, presenter, stepper, recursion, drawSoon);

  function draw() {
    drawHeader(title, player);
    onDraw?.();
    presenter?.draw();
    stepper.followPlayer();
    recursion.draw();
    controls.draw();
    const lines = notices(player);
    const trouble = presenter?.leader.trouble;
    if (trouble) lines.push({ tone: "bad", text: trouble });
    stage.draw(player, lines, stepper.moment, recursion.wholeCall);
  }

  // Animation frames stop in a hidden tab, and the player must keep up there too.
  const tick = () => player.tick(performance.now() / 1000);
  setInterval(tick, TICK_MS);
  tick();
  drawSoon();
  return player;
}

/**
 * @param {string} name
 * @param {Player} player
 */
function drawHeader(name, player) {
  let title = name;
  if (player.hello) title += `, ${counted(player.hello.disks, "disk")}`;
  setText(byId("title"), title);
  if (document.title !== title) document.title = title;

  const state = stateLabel(player);
  setText(byId("state"), state);
  byId("state").classList.toggle("live", state.startsWith("Live"));
  byId("state").classList.toggle("failing", !!player.trouble || player.showsIllegal);
}

/**
 * A frame that is scrolled out of sight gets no animation frames, and would be printed
 * blank. So a timer stands in for one that does not come.
 * @param {() => void} draw
 */
function oncePerFrame(draw) {
  /** @type {{ frame: number, timer: ReturnType<typeof setTimeout> } | null} */
  let due = null;

  function drawNow() {
    if (due === null) return;
    cancelAnimationFrame(due.frame);
    clearTimeout(due.timer);
    due = null;
    draw();
  }

  return () => {
    due ??= {
      frame: requestAnimationFrame(drawNow),
      timer: setTimeout(drawNow, LATEST_DRAW_MS),
    };
  };
}

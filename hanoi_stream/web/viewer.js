// One stream on the page: controls and keys to the player, and the player to the screen.

import { Board } from "./board.js";
import { byId, counted, element, numeral, setText } from "./dom.js";
import { Player } from "./player.js";
import { openPresenter } from "./presenter.js";
import { address } from "./server.js";

const NOTCHES = 10000n; // the scrubber's finest division
const LONGEST_FLIGHT = 0.7, SHORTEST_FLIGHT = 0.08; // seconds
const ENDINGS = {
  solved: ["good", "Solved."],
  stopped: ["warn", "The moves stop here, short of the goal."],
  unfinished: ["warn", "The recording was cut off here."],
};
const KEYS = {
  " ": "play", ArrowLeft: "back", ArrowRight: "forward", Home: "start", End: "end",
  "-": "slower", "+": "faster", "=": "faster", l: "go-live",
};

/** 1,000 or 1e15 or 10^15 or 2^64-1, exactly; null for anything else. */
function typedStep(text) {
  const found = /^(\d+)(?:(\^|e)(\d\d?))?([+-]\d+)?$/.exec(text.toLowerCase().replace(/[\s,_]/g, ""));
  if (!found) return null;
  const [base, power, offset] = [1, 3, 4].map((group) => BigInt(found[group] ?? 0));
  return (found[2] === "^" ? base ** power : base * 10n ** power) + offset;
}

const inWords = (move) => `disk ${move.disk} from ${move.from} to ${move.to}`;
const notches = ({ first, farthest }) => (farthest - first < NOTCHES ? farthest - first : NOTCHES);

function state({ hello, mode, trouble, end, still }) {
  if (trouble?.code === "unavailable") return "Connecting";
  if (!hello) return trouble ? "Failed" : "Connecting";
  if (end && mode !== "paused") return "Finished";
  if (mode === "live") return still ? "Live, paused" : "Live";
  return (mode === "paused" ? "Paused" : "Playing") + (hello.live ? ", not live" : "");
}

function notices({ replaced, hello, trouble, end }) {
  const lines = [], wasteful = hello?.first_wasteful;
  if (replaced) lines.push(["warn", "The stream was replaced; this is the new one."]);
  if (wasteful) {
    const better = wasteful.better ? `better was ${inWords(wasteful.better)}` : "the goal had been reached";
    lines.push(["warn", `Move ${numeral(wasteful.step)} is the first wasteful one; ${better}.`]);
  }
  if (trouble?.code === "unavailable") lines.push(["bad", `Connection lost; trying again. ${trouble.message}`]);
  else if (trouble) lines.push(["bad", trouble.message]);
  else if (end) lines.push(ENDINGS[end.reason] ?? ["bad", `Illegal: ${end.message}`]);
  return lines;
}

function drawCalls(move) {
  const stack = move?.stack ?? [];
  const items = stack.map((call, depth) => {
    const words = `move ${counted(call.disks, "disk")} from ${call.from} to ${call.to} via ${call.via}`;
    const item = element("li", { ariaCurrent: depth === stack.length - 1 ? "step" : null }, words);
    item.style.setProperty("--depth", depth / Math.max(4, stack.length));
    return item;
  });
  byId("calls").replaceChildren(...items);
  byId("calls").scrollTop = byId("calls").scrollHeight;
  const why = move ? "This move is not the shortest solve's." : "The calls open with the first move.";
  setText("no-calls", stack.length ? "" : why);
}

function bindControls(player) {
  const actions = {
    play: () => player.toggle(),
    back: () => player.stepBy(-1n),
    forward: () => player.stepBy(1n),
    start: () => player.goTo(player.first),
    end: () => player.goTo(player.farthest),
    slower: () => player.speedBy(0.5),
    faster: () => player.speedBy(2),
    "go-live": () => player.goLive(),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("scrubber").oninput = ({ target }) =>
    player.goTo(player.first + (BigInt(target.value) * (player.farthest - player.first)) / (notches(player) || 1n));

  const box = byId("go").step;
  box.oninput = () => box.setCustomValidity("");
  byId("go").onsubmit = (event) => {
    event.preventDefault();
    const step = typedStep(box.value);
    if (step === null || step < player.first || step > player.last) {
      box.setCustomValidity(`Type a step from ${player.first} to ${player.last}.`);
      return box.reportValidity();
    }
    player.goTo(step);
    box.value = "";
    box.blur();
  };

  onkeydown = (event) => {
    const typing = event.target.matches("input:not([type=range])");
    const pressing = event.key === " " && event.target.matches("button");
    if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "g") box.focus();
    else if (KEYS[key]) actions[KEYS[key]]();
    else return;
    event.preventDefault();
  };
  // A clicked button gives the focus back, so that Space still plays and pauses.
  onclick = (event) => event.detail && event.target.closest("button")?.blur();
}

export function openViewer(query, controlToken) {
  const stream = query.get("stream"), name = stream.slice(stream.indexOf("/") + 1);
  const puzzle = Object.fromEntries(["disks", "start", "goal"].map((key) => [key, query.get(key)]));
  const player = new Player(stream, puzzle, typedStep(query.get("step") ?? ""), drawSoon);
  const before = new Board(byId("before")), after = new Board(byId("after"));
  const presenting = controlToken && stream.startsWith("live/");
  const drawPresenter = presenting ? openPresenter(name, controlToken, player) : () => {};
  let frame = null, addressTimer = null, drawn = {};

  function drawSoon() {
    frame ??= requestAnimationFrame(() => {
      frame = null;
      draw();
    });
  }

  function draw() {
    const lines = notices(player);
    if (String(lines) !== drawn.lines) {
      byId("notices").replaceChildren(...lines.map(([className, text]) => element("p", { className }, text)));
    }
    setText("state", state(player));
    byId("state").classList.toggle("live", state(player).startsWith("Live"));
    if (player.hello) drawStream(player);
    drawPresenter();
    drawn = { lines: String(lines), move: player.move };
  }

  function drawStream({ hello, move, step, still, mode }) {
    const title = `${stream === "solve" ? "Your own solve" : name}, ${counted(hello.disks, "disk")}`;
    setText("title", (document.title = title));
    const wasteful = move && "better" in move;
    setText("caption", move ? `Move ${numeral(step)}: ${inWords(move)}${wasteful ? " (wasteful)" : ""}` : "The start");
    byId("caption").className = wasteful ? "warn" : "";

    const rate = player.rate ?? (move?.delay ? player.speed / move.delay : null);
    const flight = Math.min(LONGEST_FLIGHT, still || !rate ? 1 : 0.8 / rate);
    byId("before").hidden = !(still && move);
    if (still && move) before.show(move.before, move.disk);
    after.show(player.pegs, move?.disk, flight < SHORTEST_FLIGHT ? 0 : flight);
    if (move !== drawn.move) drawCalls(move);

    setText("step", `Step ${numeral(step)} of ${hello.total === null ? "?" : numeral(hello.total)}`);
    const pace = [rate && `${numeral(rate)} moves/s`, !player.rate && `${numeral(player.speed)}x recorded`];
    setText("rate", pace.filter(Boolean).join(", "));
    setText("play", mode === "paused" || player.end ? "Play" : "Pause");
    Object.assign(byId("go-live"), { hidden: !hello.live, disabled: mode === "live" });
    const scrubber = byId("scrubber");
    scrubber.max = notches(player);
    scrubber.ariaValueText = byId("step").textContent;
    if (!scrubber.matches(":active")) {
      scrubber.value = ((step - hello.first) * notches(player)) / (player.farthest - hello.first || 1n);
    }

    byId("link").href = address("./", { stream, ...puzzle, step });
    const here = address("./", { stream, ...puzzle, step: mode === "paused" ? step : null });
    // Browsers limit how often the address may change.
    clearTimeout(addressTimer);
    const follow = () => history.replaceState(null, "", here);
    if (here.href !== location.href) addressTimer = setTimeout(follow, mode === "paused" ? 200 : 0);
  }

  byId("viewer").hidden = byId("state").hidden = false;
  bindControls(player);
  player.run();
  draw();
}

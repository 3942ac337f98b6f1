// The table. The server holds the game. This page shows its moments, and then its latest scene.

import { addPick, closeDraft, draftPicks, isDrafting, openDraft, partsOf } from "./draft.js";
import { forgetHint, takeHint } from "./hint.js";
import { cycle, moveOf, offer, withdraw } from "./moves.js";
import { ask, byId, coloured, element, onKeys, showSeats } from "./page.js";
import { ignoreRepeats, isMeant } from "./slips.js";
import { followLog, lineOf, showLog, showPicture } from "./view.js";

const HEADLINES = {
  yours: "Your move",
  waiting: "Others are playing",
  stalled: "An opponent has failed",
};
// In milliseconds: the pause after an opponent's move, and how long a moment of each weight stays.
const PACES = {
  manual: { pause: 1200, holds: [Infinity, Infinity, Infinity] },
  slow: { pause: 1200, holds: [1800, 4500, Infinity] },
  brisk: { pause: 400, holds: [800, 2200, Infinity] },
  instant: { pause: 0, holds: [0, 500, 2000] },
};
const SKIPPING = { pause: 0, holds: [0, 0, 0] };
const PANELS = {
  yours: ["ask", "lesson", "moves"],
  waiting: ["skip"],
  stalled: ["stall"],
  over: ["result"],
  moment: ["onward", "skip", "moment"],
};
const PULSE_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 10_000;
const SLOW_SECONDS = 3;

let scene = null;
let at = null; // the number of the moment in view, or null for the scene itself
let passed = 0; // the moments that have been shown or skipped
let lookingBack = false;
let skipping = false;
let request = null; // the command under way, and a way to abandon it
let thinker = null; // the seat whose move is overdue
let played = null; // the person's last action, until another seat has had to move
let timer;

const pace = () => (skipping ? SKIPPING : PACES[byId("pace").value]);

/** Send one command at a time. Only an `advance`, which may hang, gives way to another. */
async function send(command, args = {}) {
  if (request && (request.command !== "advance" || command === "advance")) return;
  request?.control.abort();
  const { control } = (request = { command, control: new AbortController() });
  const answer = await ask(command, args, control.signal);
  const next = answer ?? (await ask("scene", {}, control.signal));
  if (control.signal.aborted) return;
  request = null;
  if (next) receive(next, answer !== null);
}

const act = (command, args = {}) => send(command, { turn: scene.turn, ...args });

function receive(next, isAnswer) {
  const isNewGame = next.game !== scene?.game;
  // While an opponent thinks, the same scene comes again and again.
  if (JSON.stringify(next) !== JSON.stringify(scene)) showThinker(null);
  scene = next;
  if (isNewGame) {
    showLog([], { count: 0, moments: [] });
    followLog();
    passed = scene.moments.length;
    lookingBack = skipping = false;
    played = null;
  }
  document.title = `${scene.title} · astrozoo`;
  showSeats(scene.seats);
  if (!lookingBack) goOn(isAnswer ? 0 : PATIENCE_MILLISECONDS);
}

/** Show the next moment that this pace has time for, or else the scene. */
function goOn(delay = 0) {
  if (lookingBack) followLog();
  lookingBack = false;
  const { moments } = scene;
  while (passed < moments.length && !pace().holds[moments[passed].weight]) passed++;
  if (passed < moments.length) showMoment(passed++);
  else showScene(delay);
}

function showPanels(name) {
  for (const id of Object.values(PANELS).flat()) byId(id).hidden = !PANELS[name].includes(id);
}

function clearTurn() {
  clearTimeout(timer);
  withdraw();
  closeDraft();
  forgetHint();
}

async function showMoment(number) {
  clearTurn();
  at = number;
  document.body.dataset.status = "waiting";
  const moment = await ask("moment", { game: scene.game, number });
  if (at !== number) return;
  if (!moment) return send("scene");
  const { weight, lines } = scene.moments[number];
  const hold = lookingBack ? Infinity : pace().holds[weight];
  document.body.dataset.moment = number;
  showPicture(moment);
  showPanels("moment");
  byId("status").textContent = lookingBack ? "Looking back" : "Just now";
  byId("caption").replaceChildren(...coloured(moment.caption));
  byId("detail").replaceChildren(...coloured(moment.detail));
  byId("held").textContent = hold === Infinity ? "The game waits until you go on." : "";
  showHistory(Math.max(lines, byId("log").childElementCount), lines);
  if (lookingBack) byId("log").querySelector(".current").scrollIntoView({ block: "nearest" });
  if (hold < Infinity) timer = setTimeout(goOn, hold);
}

function showScene(delay) {
  clearTurn();
  at = null;
  const { status, result } = scene;
  skipping &&= status === "waiting";
  delete document.body.dataset.moment;
  Object.assign(document.body.dataset, { status, turn: scene.turn });
  showPicture({ picture: scene.recap ?? scene.picture, description: scene.description });
  showPanels(status);
  byId("status").replaceChildren(...coloured(result?.headline ?? HEADLINES[status]));
  byId("lesson").textContent = scene.lesson;
  byId("failure").textContent = scene.failure;
  if (status === "yours") offer(scene, choose, played);
  else played = null;
  if (result) showResult(result);
  showHistory(scene.history.length, null);
  const advance = () => send("advance", { hurry: !pace().pause });
  if (status === "waiting") timer = setTimeout(advance, delay || pace().pause);
}

/** The first `count` lines of the log. One that has a moment leads back to it. */
function showHistory(count, current) {
  const { history, known, moments } = scene;
  showLog(history, { seen: known, count, moments, current });
  byId("news").textContent = count > known ? `${count - known} new` : "";
  byId("earlier").disabled = (at ?? passed) === 0;
}

function showResult({ standings, seed, saved }) {
  const row = ({ seat, score }) => {
    const { name, holder } = scene.seats[seat];
    const who = element("td", {}, ...coloured(name), ` ${holder}`);
    return element("tr", {}, who, element("td", {}, score));
  };
  byId("standings").replaceChildren(...standings.map(row));
  byId("save").disabled = Boolean(saved);
  byId("record").textContent = `The seed was ${seed}.${saved && ` Saved as ${saved}`}`;
}

function showThinker(thinking) {
  thinker = thinking?.seconds >= SLOW_SECONDS ? thinking.seat : null;
  byId("thinking").hidden = thinker === null;
  if (thinker === null) return;
  const { name, holder } = scene.seats[thinker];
  byId("delay").textContent = `${name} (${holder}) has not answered for ${thinking.seconds} seconds.`;
}

/** Watch for an opponent that hangs, and for a server that stops or comes back. */
async function takePulse(wasAlive) {
  const pulse = await ask("pulse", {}, AbortSignal.timeout(PATIENCE_MILLISECONDS));
  if (scene) showThinker(pulse?.thinking);
  if (pulse && (!wasAlive || pulse.game !== scene?.game)) send("scene");
  setTimeout(takePulse, PULSE_MILLISECONDS, pulse !== null);
}

/** Play an action, or put it in the draft if it belongs there. With no action, open the draft. */
async function choose(action) {
  const { draft, turn } = scene;
  if (action === undefined) return beginDraft([]);
  if (draft && partsOf(draft).some((part) => part.action === action)) {
    return isDrafting() ? addPick(action) : beginDraft([action]);
  }
  const { words, warning } = moveOf(action);
  if (warning && !(await isMeant(words.split(": ")[0], warning))) return;
  played = action;
  send("move", { turn, action });
}

function beginDraft(picks) {
  const other = (action) => moveOf(action) && element("button", { onclick: () => choose(action) }, `Or ${moveOf(action).words}`);
  forgetHint();
  openDraft(scene, picks, other);
}

function dropDraft() {
  if (!isDrafting()) return;
  closeDraft();
  byId("moves").hidden = false;
  byId("open").focus();
}

function hint() {
  if (at !== null || scene?.status !== "yours") return;
  takeHint(scene, ({ action, picks }) => (picks ? beginDraft(picks) : choose(action)));
}

function lookBack(number) {
  if (number < 0) return;
  lookingBack = true;
  showMoment(number);
}

const earlier = () => lookBack((at ?? passed) - 1);

function onward() {
  if (at === null) return;
  if (at + 1 < passed) lookBack(at + 1);
  else goOn();
}

function skip() {
  if (at === null && scene?.status !== "waiting") return;
  skipping = !lookingBack;
  goOn();
}

async function newGame() {
  if (scene.status === "over" || (await isMeant("start a new game", "This one would be lost."))) act("new");
}

const clicks = {
  ask: hint,
  new: newGame,
  again: newGame,
  skip,
  onward,
  earlier,
  drop: dropDraft,
  send: () => act("send", { picks: draftPicks() }),
  save: () => act("save"),
  retry: () => act("resume", { relieve: false }),
  relieve: () => act("resume", { relieve: true }),
  replace: () => act("resume", { relieve: true, seat: thinker }),
  log: (event) => lookBack(scene.moments.findIndex(({ lines }) => lines === lineOf(event))),
};
for (const [id, handler] of Object.entries(clicks)) byId(id).onclick = handler;
ignoreRepeats();
onKeys({ h: hint, r: cycle, s: skip, escape: dropDraft, arrowleft: earlier, arrowright: onward });
if (localStorage.pace in PACES) byId("pace").value = localStorage.pace;
byId("pace").onchange = ({ target }) => {
  localStorage.pace = target.value;
  if (at !== null && !lookingBack) showMoment(at);
};
await send("scene");
takePulse(true);

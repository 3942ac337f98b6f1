// Steps through a recorded game. The slider holds the step, and the page follows it.

import { ask, byId, coloured, element, onKeys, showLog, showPicture, showSeats } from "./page.js";

const STEP_MILLISECONDS = 500;
const LEAP = 10;

const scrub = byId("scrub");
const lines = [];
const toldBy = []; // for each step, the number of lines up to it
let outline;
let shown = { step: 0 };
let busy = false;
let running = null;

function wanted() {
  const step = scrub.valueAsNumber;
  const { value } = byId("viewer");
  const named = { spectator: null, actor: outline.actors[step] ?? null };
  return { step, viewer: value in named ? named[value] : Number(value) };
}

/** Catch up with the slider, skipping the steps that it has passed meanwhile. */
async function follow() {
  const next = wanted();
  if (busy || (next.step === shown.step && next.viewer === shown.viewer)) return;
  busy = true;
  const frame = await ask("frame", next);
  busy = false;
  shown = next;
  if (frame) {
    showPicture(frame);
    byId("status").textContent = `Move ${next.step} of ${scrub.max}`;
    byId("move").replaceChildren(...coloured(frame.caption));
    showEvents();
  } else {
    stop();
  }
  follow();
}

function showEvents() {
  const told = (step) => (step < 0 ? 0 : (toldBy[step] ?? lines.length));
  showLog(lines, told(shown.step - 1), told(shown.step));
}

async function readLog() {
  while (toldBy.length <= outline.actors.length) {
    const part = await ask("events", { first: toldBy.length });
    if (!part?.events.length) return;
    const needed = toldBy.length <= shown.step;
    for (const events of part.events) toldBy.push(lines.push(...events));
    if (needed) showEvents();
  }
}

function goTo(step) {
  scrub.value = step;
  follow();
}

function stop() {
  clearInterval(running);
  running = null;
  byId("run").textContent = "Play";
}

function run() {
  if (running) return stop();
  if (scrub.value === scrub.max) goTo(0);
  byId("run").textContent = "Pause";
  const tick = () => (scrub.value === scrub.max ? stop() : goTo(scrub.valueAsNumber + 1));
  running = setInterval(tick, STEP_MILLISECONDS);
}

function jump(step) {
  stop();
  goTo(step);
}

const by = (steps) => () => jump(scrub.valueAsNumber + steps);
const toStart = () => jump(0);
const toEnd = () => jump(scrub.max);

function start() {
  document.title = `${outline.title} replay · astrozoo`;
  showSeats(outline.seats);
  scrub.max = outline.actors.length;
  const viewer = byId("viewer");
  viewer.append(...outline.seats.map((seat, value) => element("option", { value }, seat.name)));
  viewer.value = outline.viewer ?? "spectator";
  viewer.onchange = () => {
    viewer.blur();
    follow();
  };
  byId("record").textContent = outline.note;
  scrub.oninput = () => jump(scrub.value);
  const clicks = { first: toStart, previous: by(-1), run, next: by(1), last: toEnd };
  for (const [id, handler] of Object.entries(clicks)) byId(id).onclick = handler;
  byId("log").onclick = ({ target, currentTarget }) => {
    const line = [...currentTarget.children].indexOf(target.closest("li"));
    if (line >= 0) jump(toldBy.findIndex((told) => told > line));
  };
  onKeys({
    arrowleft: by(-1),
    arrowright: by(1),
    pageup: by(-LEAP),
    pagedown: by(LEAP),
    home: toStart,
    end: toEnd,
    " ": run,
  });
  follow().then(readLog);
}

byId("back").hidden = location.pathname === "/";
outline = await ask("outline");
if (outline) start();
else byId("status").textContent = "Nothing to show";

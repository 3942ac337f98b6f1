// Steps through a recorded game. The slider holds the step, and the page and its address follow it.

import { ask, byId, coloured, element, onKeys, showLog, showPicture, showSeats } from "./page.js";
import { setUpReview, showReview, showReviewAt } from "./review.js";

const STEP_MILLISECONDS = 500;
const CHECK_MILLISECONDS = 2000;
const SILENCE_MILLISECONDS = 5000; // a suspended server neither answers nor refuses
const ADDRESS_MILLISECONDS = 150; // browsers ignore an address that changes too often
const LEAP = 10;
const WAYS_BACK = { "/replay": "Back to table", "/game": "All games" };

const opening = new URLSearchParams(location.search);
const scrub = byId("scrub");
const lines = [];
const toldBy = []; // for each step, the number of lines up to it
let game = opening.get("game");
let outline;
let shown = {};
let reviewed; // the seat whose review is complete, or null for a spectator's
let running = null;
let addressTimer;

/** The seat that is being watched throughout, if one is. */
function watched() {
  const seat = Number(byId("viewer").value);
  return Number.isNaN(seat) ? null : seat;
}

function wanted() {
  const step = scrub.valueAsNumber;
  const followsActor = byId("viewer").value === "actor";
  return { step, viewer: followsActor ? (outline.actors[step] ?? null) : watched() };
}

/** A function that repeats `work` for as long as that returns true, and is never run twice over. */
function loop(work) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    try {
      while (await work());
    } finally {
      busy = false;
    }
  };
}

/** Catch up with the slider, skipping the steps that it has passed meanwhile. */
const follow = loop(async () => {
  const next = wanted();
  if (next.step === shown.step && next.viewer === shown.viewer) return false;
  const frame = await ask("frame", { ...next, game });
  if (!frame) return stop();
  shown = next;
  showPicture(frame);
  byId("status").textContent = `Move ${next.step} of ${scrub.max}`;
  byId("move").replaceChildren(...coloured(frame.caption));
  showEvents();
  showReviewAt(next.step);
  return true;
});

function showEvents() {
  const told = (step) => (step < 0 ? 0 : (toldBy[step] ?? lines.length));
  showLog(lines, told(shown.step - 1), told(shown.step ?? -1));
}

const hasLog = () => toldBy.length > outline.actors.length;

const readLog = loop(async () => {
  if (hasLog()) return false;
  const part = await ask("events", { first: toldBy.length, game });
  if (!part) return false;
  for (const events of part.events) toldBy.push(lines.push(...events));
  showEvents();
  return true;
});

/** The review waits for the log, which it would slow down. */
const readReview = loop(async () => {
  const seat = watched();
  if (seat === reviewed || !hasLog()) return false;
  const review = await ask("review", { seat, game });
  if (review && seat === watched()) {
    showReview(seat, review);
    if (review.progress === 1 || review.failure) reviewed = seat;
  }
  return Boolean(review);
});

/** The step of the watched seat's nearest move in a direction, or -1. */
function ownMove(direction) {
  const [{ actors }, step] = [outline, scrub.valueAsNumber];
  if (direction > 0) return actors.indexOf(watched(), step + 1);
  return actors.slice(0, step).lastIndexOf(watched());
}

function goTo(step) {
  scrub.value = step;
  byId("earlier").disabled = ownMove(-1) < 0;
  byId("later").disabled = ownMove(1) < 0;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_MILLISECONDS);
  follow();
}

function writeAddress() {
  const position = { game, move: scrub.value, seat: byId("viewer").value };
  history.replaceState(null, "", `?${new URLSearchParams(position)}`);
}

function watch(viewer) {
  byId("viewer").value = viewer;
  reviewed = undefined;
  showReview(watched());
  goTo(scrub.value);
  readReview();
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
const toOwn = (direction) => () => ownMove(direction) >= 0 && jump(ownMove(direction));
const toStart = () => jump(0);
const toEnd = () => jump(scrub.max);

function start() {
  ({ game } = outline);
  document.title = `${outline.title} replay · astrozoo`;
  showSeats(outline.seats);
  setUpReview(outline, { jump, watch });
  scrub.max = outline.actors.length;
  scrub.value = Number(opening.get("move")) || 0;
  const viewer = byId("viewer");
  viewer.append(...outline.seats.map((seat, value) => element("option", { value }, seat.name)));
  viewer.onchange = () => {
    viewer.blur();
    watch(viewer.value);
  };
  byId("record").textContent = outline.note;
  scrub.oninput = () => jump(scrub.value);
  const clicks = {
    first: toStart,
    previous: by(-1),
    run,
    next: by(1),
    last: toEnd,
    earlier: toOwn(-1),
    later: toOwn(1),
  };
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
    p: toOwn(-1),
    n: toOwn(1),
  });
  const named = [...viewer.options].find(({ value }) => value === opening.get("seat"));
  watch(named?.value ?? outline.viewer ?? "spectator");
}

/** See that the server still has this tab's game, and fetch whatever the page lacks of it. */
const check = loop(async () => {
  const absence = await ask("absence", { game }, AbortSignal.timeout(SILENCE_MILLISECONDS));
  if (!absence) return;
  byId("reason").textContent = absence.reason;
  byId("absent").hidden = !absence.reason;
  if (!outline && !absence.reason && (outline = await ask("outline", { game }))) start();
  if (!outline) byId("status").textContent = "Nothing to show";
  else if (!absence.reason) follow().then(readLog).then(readReview);
});

const back = byId("back");
Object.assign(back, { textContent: WAYS_BACK[location.pathname], hidden: location.pathname === "/" });
// The list's address holds its filter.
if (document.referrer.startsWith(`${location.origin}/?`)) back.href = document.referrer;
setInterval(check, CHECK_MILLISECONDS);
check();

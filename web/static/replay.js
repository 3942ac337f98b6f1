// Steps through a recorded game. The slider holds the step, and the page and its address follow it.

import { ask, byId, coloured, element, onKeys, showSeats } from "./page.js";
import { setUpReview, showReview, showReviewAt } from "./review.js";
import { followLog, lineOf, showLog, showPicture } from "./view.js";

const STEP_MILLISECONDS = 500;
const HOLD_MILLISECONDS = [800, 2200, 4000]; // for a moment of each weight
const CHECK_MILLISECONDS = 2000;
const SILENCE_MILLISECONDS = 5000; // a suspended server neither answers nor refuses
const ADDRESS_MILLISECONDS = 150; // browsers ignore an address that changes too often
const LEAP = 10;
const MAX_STRIDES = 4; // so that a key that was held down soon stops
const WAYS_BACK = { "play.html": "Back to table", "games.html": "All games" };

const opening = new URLSearchParams(location.search);
const scrub = byId("scrub");
const logs = new Map(); // by viewer: the lines, and the step of each
const file = opening.get("file"); // a clue to the game's place in a folder
let game = opening.get("game");
let outline;
let shown = {};
let line = null; // of the log, whose moment is wanted; null for the position that the step ends in
let strides = 0; // pictures still to go on by, or back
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
  return { step, line, viewer: followsActor ? (outline.actors[step] ?? null) : watched() };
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
  if (Object.keys(next).every((key) => next[key] === shown[key])) return strides !== 0 && stride();
  const { viewer } = next;
  const frame = await ask("frame", { ...next, game });
  const log = frame && (logs.get(viewer) ?? (await ask("events", { viewer, game })));
  if (!log) return stop();
  logs.set(viewer, log);
  const { moments, moment, caption, detail } = frame;
  const current = moments[moment]?.lines;
  shown = { ...next, moments, moment };
  showPicture(frame);
  byId("status").textContent = `Move ${next.step} of ${scrub.max}`;
  byId("move").replaceChildren(...coloured([caption, detail].filter(Boolean).join("\n")));
  byId("move").classList.toggle("moment", moment !== null);
  const told = (step) => log.steps.findLastIndex((each) => each <= step) + 1;
  showLog(log.history, { seen: told(next.step - 1), count: current ?? told(next.step), moments, current });
  followLog();
  showReviewAt(next.step);
  readReview();
  if (running) playOn(HOLD_MILLISECONDS[moments[moment]?.weight] ?? STEP_MILLISECONDS);
  return true;
});

/** Want the picture after the one that is shown, or the one before. A move's moments come first. */
function stride() {
  const { step, moments, moment } = shown;
  const direction = Math.sign(strides);
  const place = (moment ?? moments.length) + direction;
  strides -= direction;
  if (place < 0) goTo(step - 1);
  else if (place <= moments.length) goTo(step, moments[place]?.lines ?? null);
  else if (step < scrub.max) goTo(step + 1, 0);
  return true;
}

/** The review waits for the first log, which it would slow down. */
const readReview = loop(async () => {
  const seat = watched();
  if (seat === reviewed || !logs.size) return false;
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

function goTo(step, toLine = null) {
  scrub.value = step;
  line = toLine;
  byId("earlier").disabled = ownMove(-1) < 0;
  byId("later").disabled = ownMove(1) < 0;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_MILLISECONDS);
  follow();
}

function writeAddress() {
  const position = { game, move: scrub.value, seat: byId("viewer").value };
  if (line !== null && shown.moment !== null) position.line = line;
  if (file) position.file = file;
  history.replaceState(null, "", `?${new URLSearchParams(position)}`);
}

function watch(viewer, toLine = null) {
  byId("viewer").value = viewer;
  reviewed = undefined;
  showReview(watched());
  goTo(scrub.value, toLine);
  readReview();
}

function stop() {
  clearTimeout(running);
  running = null;
  byId("run").textContent = "Play";
}

function run() {
  if (running) return stop();
  if (scrub.value === scrub.max && shown.moment === null) goTo(0);
  byId("run").textContent = "Pause";
  playOn(STEP_MILLISECONDS);
}

function playOn(delay) {
  clearTimeout(running);
  running = setTimeout(() => {
    if (scrub.value === scrub.max && shown.moment === null) return stop();
    strides = 1;
    follow();
  }, delay);
}

function jump(step, toLine = null) {
  stop();
  strides = 0;
  goTo(step, toLine);
}

const by = (steps) => () => jump(scrub.valueAsNumber + steps);
const walk = (direction) => () => {
  stop();
  strides = Math.max(-MAX_STRIDES, Math.min(strides + direction, MAX_STRIDES));
  follow();
};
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
    previous: walk(-1),
    run,
    next: walk(1),
    last: toEnd,
    earlier: toOwn(-1),
    later: toOwn(1),
  };
  for (const [id, handler] of Object.entries(clicks)) byId(id).onclick = handler;
  byId("log").onclick = (event) => {
    const clicked = lineOf(event);
    // Whoever acts there may have another log, in which the line has another number.
    if (clicked) jump(logs.get(shown.viewer).steps[clicked - 1], viewer.value === "actor" ? null : clicked);
  };
  onKeys({
    arrowleft: walk(-1),
    arrowright: walk(1),
    pageup: by(-LEAP),
    pagedown: by(LEAP),
    home: toStart,
    end: toEnd,
    " ": run,
    p: toOwn(-1),
    n: toOwn(1),
  });
  const named = [...viewer.options].find(({ value }) => value === opening.get("seat"));
  watch(named?.value ?? outline.viewer ?? "spectator", /^\d{1,9}$/.test(opening.get("line")) ? Number(opening.get("line")) : null);
}

/** See that the server still has this tab's game, and fetch whatever the page lacks of it. */
const check = loop(async () => {
  const absence = await ask("absence", { game, file }, AbortSignal.timeout(SILENCE_MILLISECONDS));
  if (!absence) return;
  byId("reason").textContent = absence.reason;
  byId("absent").hidden = !absence.reason;
  if (absence.looking) return true;
  const way = WAYS_BACK[(await ask("home"))?.page];
  Object.assign(byId("back"), { textContent: way, hidden: !way });
  if (!outline && !absence.reason && (outline = await ask("outline", { game }))) start();
  if (!outline) byId("status").textContent = "Nothing to show";
  else if (!absence.reason) follow().then(readReview);
});

// The list's address holds its filter and its order.
const isFromList = document.referrer.startsWith(`${location.origin}/?`) && !/[?&]game=/.test(document.referrer);
if (isFromList) byId("back").href = document.referrer;
setInterval(check, CHECK_MILLISECONDS);
check();

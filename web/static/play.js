// The table. The server holds the game, and this page shows its latest scene.

import { cycle, markHint, offer, wordsOf } from "./moves.js";
import { ask, byId, coloured, element, onKeys, showLog, showPicture, showSeats } from "./page.js";

const HEADLINES = {
  yours: "Your move",
  waiting: "Others are playing",
  stalled: "An opponent has failed",
};

let scene = null;
let hint = null;
let busy = false;
let skipping = false;
let pause;

/** Send one command at a time, and show the scene that follows; after a refusal, the true one. */
async function send(command, args = {}) {
  if (busy) return;
  busy = true;
  clearTimeout(pause);
  const answer = await ask(command, args);
  const next = answer ?? (await ask("scene"));
  busy = false;
  if (!next) return;
  show(next);
  if (answer && scene.status === "waiting") pause = setTimeout(advance, hurried() ? 0 : pace());
}

const pace = () => Number(byId("pace").value);
const hurried = () => skipping || pace() === 0;
const advance = () => send("advance", { hurry: hurried() });
const act = (command, args = {}) => send(command, { turn: scene.turn, ...args });
const play = (action) => act("move", { action });

function show(next) {
  if (next.game !== scene?.game) byId("log").replaceChildren();
  scene = next;
  hint = null;
  const { status, result, log, seen } = scene;
  skipping &&= status === "waiting";
  document.title = `${scene.title} · astrozoo`;
  Object.assign(document.body.dataset, { status, turn: scene.turn });
  showSeats(scene.seats);
  showPicture(scene);
  offer(scene.groups, play);
  byId("status").replaceChildren(...coloured(result?.headline ?? HEADLINES[status]));
  byId("failure").textContent = scene.failure;
  byId("news").textContent = log.length > seen ? `${log.length - seen} new` : "";
  const shownIn = { moves: "yours", ask: "yours", skip: "waiting", stall: "stalled", result: "over" };
  for (const [id, when] of Object.entries(shownIn)) byId(id).hidden = status !== when;
  byId("hint").hidden = true;
  if (result) showResult(result);
  showLog(log, seen);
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

/** The first call shows the hint, and the second plays it. */
async function takeHint() {
  if (hint) return play(hint.action);
  if (scene?.status !== "yours" || byId("ask").disabled) return;
  byId("ask").disabled = true;
  const answer = await ask("hint", { turn: scene.turn });
  byId("ask").disabled = false;
  if (!answer) return send("scene");
  if (answer.turn !== scene.turn) return;
  hint = answer;
  byId("advice").replaceChildren(`${scene.adviser} suggests: `, ...coloured(wordsOf(hint.action)));
  byId("hint").hidden = false;
  byId("ask").hidden = true;
  markHint(hint.action);
}

function skip() {
  if (scene?.status !== "waiting") return;
  skipping = true;
  advance();
}

function newGame() {
  if (scene.status === "over" || confirm("Leave this game unfinished?")) act("new");
}

byId("ask").onclick = byId("hint").onclick = takeHint;
byId("new").onclick = byId("again").onclick = newGame;
byId("skip").onclick = skip;
byId("save").onclick = () => act("save");
byId("retry").onclick = () => act("resume", { relieve: false });
byId("relieve").onclick = () => act("resume", { relieve: true });
byId("pace").onchange = ({ target }) => target.blur();
onKeys({ h: takeHint, r: cycle, s: skip });
send("scene");

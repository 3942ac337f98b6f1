// The legal moves, as buttons and as shapes of the picture. Pointing at either lights up both.

import { partsOf } from "./draft.js";
import { byId, coloured, element } from "./page.js";
import { tellMoves, tipLine } from "./tip.js";

const RING_MARGIN = 1;
const TEXT_MARGIN = 4;
const WHEEL_MILLISECONDS = 180;
const FEW = 3; // buttons that share one row

let moves = new Map(); // by action
let owners = []; // each button and shape, with its legal actions
let hinted = null;
let pointed = null; // the shape under the pointer: its node, its actions and the one chosen
let lastWheel = 0;
let last = { rows: [], words: {} }; // the list of moves that was offered last, and how it was left

export const moveOf = (action) => moves.get(action);

/**
 * Offer a scene's moves. `choose` is given an action, or nothing to open the scene's draft.
 * `played` is the person's last action, if no other seat has moved since.
 */
export function offer({ groups, menu, obstacles, draft, lesson, turn }, choose, played) {
  moves = new Map(groups.flatMap((group) => group.moves.map((move) => [move.action, move])));
  const task = menu.find(({ title }) => !title)?.actions.join() ?? lesson;
  const goesOn = turn === last.turn || (task === last.task && continues(menu, played));
  const rows = goesOn ? inOldPlaces(menu) : menu;
  const words = goesOn ? last.words : {};
  for (const move of moves.values()) words[move.action] = move.words;
  const entry = (action) => {
    if (moves.has(action)) return button(moves.get(action), choose);
    return barred(obstacles[action] ?? `${(words[action] ?? last.obstacles[action]).split(": ")[0]}: no longer possible`);
  };
  const built = rows.map((row) => ({ ...row, buttons: row.actions.map(entry) }));
  if (draft) built[0].buttons.push(opener(draft, choose));
  else if (goesOn && last.opener) built[0].buttons.push(barred(`${last.opener}: no longer possible`));
  byId("moves").replaceChildren(...built.flatMap(group));
  for (const shape of byId("picture").querySelectorAll("[data-action]")) enable(shape, obstacles, choose);
  comeBack(goesOn);
  const earlier = goesOn ? last : {};
  last = { ...last, rows, words, task, turn, opener: draft?.title ?? earlier.opener };
  last.obstacles = { ...earlier.obstacles, ...obstacles };
}

/** Whether a menu is the last list again, after a move from under one of its headings. */
function continues(menu, played) {
  const [now, before] = [menu, last.rows.filter((row) => !row.isLate)].map((rows) => rows.map(({ title }) => title));
  const isWithin = (some, others) => some.every((title) => others.includes(title));
  const wasListed = last.rows.some(({ title, actions }) => title && actions.includes(played));
  return wasListed && (isWithin(now, before) || isWithin(before, now));
}

/** Every button keeps its place, even once its move has gone, and new moves come at the end. */
function inOldPlaces(menu) {
  const placed = new Set(last.rows.flatMap(({ actions }) => actions));
  const added = menu.flatMap(({ actions }) => actions).filter((action) => !placed.has(action));
  const late = [...(last.rows.find((row) => row.isLate)?.actions ?? []), ...added];
  const early = last.rows.filter((row) => !row.isLate);
  return late.length ? [...early, { title: "New since your last moves", actions: late, isLate: true }] : early;
}

/** Take the moves away, noting where the reader was among them. */
export function withdraw() {
  const list = byId("moves");
  if (list.childElementCount && !list.hidden) {
    const focus = list.contains(document.activeElement) ? document.activeElement.value : null;
    const heights = [...list.querySelectorAll("button")].map((each) => each.getBoundingClientRect().height);
    last = { ...last, scroll: list.scrollTop, focus, heights };
  } else if (list.childElementCount) {
    last = { ...last, scroll: 0, focus: null, heights: [] };
  }
  list.replaceChildren();
  owners = [];
  hinted = null;
  point(null);
}

/**
 * A new list opens at its top, and one that goes on where it was left, if a legal move shows there.
 * The focus goes back to the same move, or else to the list, so that Enter plays nothing new.
 */
function comeBack(goesOn) {
  const list = byId("moves");
  const legal = [...list.querySelectorAll("button:enabled")];
  list.querySelectorAll("button").forEach(({ style }, place) => {
    if (goesOn && last.heights?.[place]) style.minHeight = `${last.heights[place]}px`;
  });
  list.scrollTop = goesOn ? last.scroll : 0;
  const { top, bottom } = list.getBoundingClientRect();
  const shows = (box) => box.top >= top - 1 && box.bottom <= bottom + 1;
  if (!legal.some((each) => shows(each.getBoundingClientRect()))) legal[0]?.scrollIntoView({ block: "nearest" });
  if ((last.focus ?? null) === null || document.activeElement !== document.body) return;
  (legal.find(({ value }) => value === last.focus) ?? list).focus({ preventScroll: true });
}

export function markHint(action) {
  hinted = action;
  light("hinted", action);
  if (pointed) pointAt(pointed.node, pointed.actions);
  else consider(null);
}

/** Go on to the next move of the shape under the pointer, such as a tile's next rotation. */
export function cycle(step = 1) {
  if (!pointed) return;
  const count = pointed.actions.length;
  point({ ...pointed, chosen: (pointed.chosen + step + count) % count });
}

function group({ title, buttons, isLate }) {
  const kind = isLate ? "late" : buttons.length > FEW ? "" : "few";
  const row = element("div", { className: `group ${kind}` }, ...buttons);
  return title ? [element("h3", {}, title), row] : [row];
}

/** Words such as "draw: 1 tick" are a move and then its terms, which are written small. */
function labelled(words, properties) {
  const [move, ...terms] = words.split(": ");
  const small = terms.length ? [" ", element("small", {}, ...coloured(terms.join(": ")))] : [];
  return element("button", properties, element("span", {}, ...coloured(move)), ...small);
}

const barred = (words) => labelled(words, { disabled: true });

function button({ action, words, warning }, choose) {
  const made = labelled(words, { value: action, className: warning ? "harmful" : "" });
  made.onclick = () => choose(action);
  made.onpointerenter = () => consider(action);
  made.onfocus = () => made.matches(":focus-visible") && consider(action);
  made.onpointerleave = made.onblur = () => consider(null);
  owners.push({ node: made, actions: [action] });
  return made;
}

function opener(draft, choose) {
  const made = labelled(`${draft.title}…: nothing is said until you send it`, { id: "open", value: "draft" });
  made.onclick = () => choose();
  owners.push({ node: made, actions: partsOf(draft).map(({ action }) => action) });
  for (const { title, parts } of draft.rows) {
    for (const { action, name, most } of parts) {
      if (most) moves.set(action, { action, words: `${draft.title}: ${title.toLowerCase()} 1 ${name}, as a draft` });
    }
  }
  return made;
}

function enable(node, obstacles, choose) {
  const meant = node.dataset.action.split(" ").map(Number);
  const actions = meant.filter((action) => moves.has(action));
  const obstacle = meant.map((action) => obstacles[action]).find(Boolean);
  if (!actions.length && obstacle) node.dataset.obstacle = obstacle;
  if (!actions.length) return;
  owners.push({ node, actions });
  node.classList.add("legal");
  node.classList.toggle("harmful", actions.every((action) => moves.get(action).warning));
  node.append(ring(node));
  node.onpointerover = (event) => {
    event.stopPropagation();
    if (pointed?.node !== node) pointAt(node, actions);
  };
  node.onpointerleave = (event) => event.pointerType !== "touch" && point(null);
  node.onclick = (event) => {
    event.stopPropagation();
    choose(actions[pointed?.node === node ? pointed.chosen : 0]);
  };
  if (actions.length === 1) return;
  node.oncontextmenu = (event) => {
    event.preventDefault();
    cycle();
  };
  node.onwheel = (event) => {
    event.preventDefault();
    if (event.timeStamp - lastWheel < WHEEL_MILLISECONDS) return;
    lastWheel = event.timeStamp;
    cycle(event.deltaY < 0 ? -1 : 1);
  };
}

function ring(shape) {
  const box = shape.getBBox();
  const round = shape.firstElementChild?.tagName === "circle";
  const corner = Number(shape.querySelector(":scope > rect")?.getAttribute("rx") ?? 5);
  const side = shape.matches(":has(> text:first-child, > ellipse)") ? TEXT_MARGIN : RING_MARGIN;
  const outline = document.createElementNS(shape.namespaceURI, "rect");
  const attributes = {
    class: "ring",
    x: box.x - side,
    y: box.y - RING_MARGIN,
    width: box.width + 2 * side,
    height: box.height + 2 * RING_MARGIN,
    rx: (round ? box.height / 2 : corner) + RING_MARGIN,
  };
  for (const [name, value] of Object.entries(attributes)) outline.setAttribute(name, value);
  return outline;
}

function pointAt(node, actions) {
  point({ node, actions, chosen: Math.max(actions.indexOf(hinted), 0) });
}

function point(shape) {
  pointed = shape;
  consider(shape ? shape.actions[shape.chosen] : null);
  tellMoves(shape && tipOf(shape));
}

function tipOf({ node, actions, chosen }) {
  const lines = actions.map((action, index) => tipLine(index === chosen ? "chosen" : "", moves.get(action).words));
  if (actions.length > 1) lines.push(tipLine("keys", "R, the wheel or a right click shows the next"));
  // A preview is judged against its surroundings, so its words keep to the picture's corner.
  const previewed = byId("picture").querySelector(`[data-preview="${actions[chosen]}"]`);
  const { right, bottom } = byId("picture").getBoundingClientRect();
  const corner = { left: right, top: bottom, bottom };
  return { lines, box: previewed ? corner : node.querySelector(":scope > .ring").getBoundingClientRect() };
}

/** Light up an action and show its preview; with none considered, the hint's. */
export function consider(action) {
  light("considered", action);
  for (const preview of byId("picture").querySelectorAll("[data-preview]")) {
    const shown = Number(preview.dataset.preview) === (action ?? hinted);
    preview.setAttribute("display", shown ? "inline" : "none");
  }
}

function light(name, action) {
  for (const { node, actions } of owners) node.classList.toggle(name, actions.includes(action));
}

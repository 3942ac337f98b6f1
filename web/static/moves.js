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
let left = { titles: "", scroll: 0, focus: null }; // how the last list of moves was left

export const moveOf = (action) => moves.get(action);

/** Offer a scene's moves. `choose` is given an action, or nothing to open the scene's draft. */
export function offer({ groups, menu, obstacles, draft }, choose) {
  moves = new Map(groups.flatMap((group) => group.moves.map((move) => [move.action, move])));
  const entry = (action) => (moves.has(action) ? button(moves.get(action), choose) : barred(obstacles[action]));
  const rows = menu.map(({ title, actions }) => ({ title, buttons: actions.map(entry) }));
  if (draft) rows[0].buttons.push(opener(draft, choose));
  byId("moves").replaceChildren(...rows.flatMap(group));
  for (const shape of byId("picture").querySelectorAll("[data-action]")) enable(shape, obstacles, choose);
  comeBack(menu.map(({ title }) => title).join());
}

/** Take the moves away, noting where the reader was among them. */
export function withdraw() {
  const list = byId("moves");
  if (list.childElementCount && !list.hidden) {
    const focus = list.contains(document.activeElement) ? document.activeElement.value : null;
    left = { ...left, scroll: list.scrollTop, focus };
  }
  list.replaceChildren();
  owners = [];
  hinted = null;
  point(null);
}

/** The focus goes back to the same move, or else to the list, so that Enter plays nothing new. */
function comeBack(titles) {
  const list = byId("moves");
  list.scrollTop = titles === left.titles ? left.scroll : 0;
  left.titles = titles;
  if (left.focus === null || document.activeElement !== document.body) return;
  const same = [...list.querySelectorAll("button:enabled")].find(({ value }) => value === left.focus);
  (same ?? list).focus({ preventScroll: true });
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

function group({ title, buttons }) {
  const row = element("div", { className: buttons.length > FEW ? "group" : "group few" }, ...buttons);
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
      if (most) moves.set(action, { action, words: `add to a draft: ${title.toLowerCase()} 1 ${name}` });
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

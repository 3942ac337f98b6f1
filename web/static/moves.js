// The legal moves, as buttons and as shapes of the picture. Pointing at either lights up both.

import { byId, coloured, element } from "./page.js";

const RING_MARGIN = 1;
const TEXT_MARGIN = 4;
const TIP_MARGIN = 10;
const WHEEL_MILLISECONDS = 180;

let words = new Map(); // of each legal action
let owners = []; // each button and shape, with its legal actions
let hinted = null;
let pointed = null; // the shape under the pointer: its node, its actions and the one chosen
let lastClicked = null;
let lastWheel = 0;

export const wordsOf = (action) => words.get(action);

export function offer(groups, play) {
  words = new Map(groups.flatMap((group) => group.moves.map((move) => [move.action, move.words])));
  owners = [];
  const click = (event, action) => {
    // The second half of a double click must not play whichever move has taken the first's place.
    if (event.detail > 1 && action !== lastClicked) return;
    lastClicked = action;
    play(action);
  };
  byId("moves").replaceChildren(...groups.flatMap((group) => buttons(group, click)));
  byId("moves").scrollTop = 0;
  for (const shape of byId("picture").querySelectorAll("[data-action]")) enable(shape, click);
  point(null);
  markHint(null);
}

export function markHint(action) {
  hinted = action;
  light("hinted", action);
  byId("moves").querySelector(".hinted")?.scrollIntoView({ block: "nearest" });
  if (pointed) pointAt(pointed.node, pointed.actions);
  else consider(null);
}

/** Go on to the next move of the shape under the pointer, such as a tile's next rotation. */
export function cycle(step = 1) {
  if (!pointed) return;
  const count = pointed.actions.length;
  point({ ...pointed, chosen: (pointed.chosen + step + count) % count });
}

function buttons({ title, moves }, click) {
  const row = element("div", { className: "row" });
  for (const { action, words } of moves) {
    const button = element("button", { value: action }, ...coloured(words));
    button.onclick = (event) => click(event, action);
    button.onpointerenter = button.onfocus = () => consider(action);
    button.onpointerleave = button.onblur = () => consider(null);
    owners.push({ node: button, actions: [action] });
    row.append(button);
  }
  return title ? [element("h3", {}, title), row] : [row];
}

function enable(node, click) {
  const actions = node.dataset.action.split(" ").map(Number).filter((action) => words.has(action));
  if (!actions.length) return;
  owners.push({ node, actions });
  node.classList.add("legal");
  node.append(ring(node));
  node.onpointerover = (event) => {
    event.stopPropagation();
    if (pointed?.node !== node) pointAt(node, actions);
  };
  node.onpointerleave = (event) => event.pointerType !== "touch" && point(null);
  node.onclick = (event) => {
    event.stopPropagation();
    click(event, actions[pointed?.node === node ? pointed.chosen : 0]);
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
  byId("tip").hidden = !shape;
  consider(shape ? shape.actions[shape.chosen] : null);
  if (shape) showTip(shape);
}

function showTip({ node, actions, chosen }) {
  const tip = byId("tip");
  const line = (action, index) =>
    element("p", { className: index === chosen ? "chosen" : "" }, ...coloured(words.get(action)));
  tip.replaceChildren(...actions.map(line));
  if (actions.length > 1) {
    tip.append(element("p", { className: "note" }, "R, the wheel or a right click shows the next"));
  }
  // A preview is judged against its surroundings, so its words keep to the picture's corner.
  const previewed = byId("picture").querySelector(`[data-preview="${actions[chosen]}"]`);
  const { right, bottom } = byId("picture").getBoundingClientRect();
  const corner = { left: right - tip.offsetWidth - TIP_MARGIN, top: bottom, bottom };
  const box = previewed ? corner : node.querySelector(":scope > .ring").getBoundingClientRect();
  const below = box.bottom + TIP_MARGIN;
  const fits = below + tip.offsetHeight < innerHeight;
  const left = Math.min(box.left, innerWidth - tip.offsetWidth - TIP_MARGIN);
  tip.style.left = `${Math.max(left, 0)}px`;
  tip.style.top = `${fits ? below : box.top - TIP_MARGIN - tip.offsetHeight}px`;
}

/** Light up an action and show its preview; with none considered, the hint's. */
function consider(action) {
  light("considered", action);
  for (const preview of byId("picture").querySelectorAll("[data-preview]")) {
    const shown = Number(preview.dataset.preview) === (action ?? hinted);
    preview.setAttribute("display", shown ? "inline" : "none");
  }
}

function light(name, action) {
  for (const { node, actions } of owners) node.classList.toggle(name, actions.includes(action));
}

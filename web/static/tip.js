// The words beside the pointer: a shape's moves, why it has none, and what it stands for.

import { byId, coloured, element } from "./page.js";

const MARGIN = 10;

let pointer = null;
let moves = null; // of the shape that is pointed at: their lines, and the box to keep clear of

export const tipLine = (className, words) => element("p", { className }, ...coloured(words));

export function tellMoves(told) {
  moves = told;
  refreshTip();
}

/** Shapes lie under each other and take no pointer events, so the smallest one there is meant. */
function shapeWith(attribute) {
  const holdsPointer = ({ box }) =>
    box.left <= pointer.x && pointer.x <= box.right && box.top <= pointer.y && pointer.y <= box.bottom;
  return [...byId("picture").querySelectorAll(`[${attribute}]`)]
    .map((node) => ({ words: node.getAttribute(attribute), box: node.getBoundingClientRect() }))
    .filter(holdsPointer)
    .sort((one, other) => one.box.width * one.box.height - other.box.width * other.box.height)[0];
}

export function refreshTip() {
  const tip = byId("tip");
  const barred = pointer && !moves && shapeWith("data-obstacle");
  const noted = pointer && shapeWith("data-note");
  tip.replaceChildren(
    ...(moves?.lines ?? []),
    ...(barred ? [tipLine("barred", barred.words)] : []),
    ...(noted ? [tipLine("about", noted.words)] : []),
  );
  tip.hidden = !tip.childElementCount;
  if (tip.hidden) return;
  const { box } = moves || barred || noted;
  const below = box.bottom + MARGIN;
  const left = Math.min(box.left, byId("picture").getBoundingClientRect().right - tip.offsetWidth - MARGIN);
  tip.style.left = `${Math.max(left, 0)}px`;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : box.top - MARGIN - tip.offsetHeight}px`;
}

byId("picture").onpointermove = ({ clientX, clientY }) => {
  pointer = { x: clientX, y: clientY };
  refreshTip();
};
byId("picture").onpointerleave = () => {
  pointer = null;
  refreshTip();
};

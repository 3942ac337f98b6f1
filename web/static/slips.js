// Guards against a slip of the hand.

import { byId, coloured } from "./page.js";

/** Ask before something harmful. Enter and Escape both say no. */
export function isMeant(deed, harm) {
  const dialog = byId("question");
  byId("deed").replaceChildren(...coloured(`${deed[0].toUpperCase()}${deed.slice(1)}?`));
  byId("harm").textContent = harm;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The second half of a double click, or a key that is held down, would hit whatever came next. */
export function ignoreRepeats() {
  const onClick = (event) => {
    if (event.detail > 1 && !event.target.closest("[data-repeats], #record")) swallow(event);
  };
  const onKey = (event) => {
    if (event.repeat && ["enter", " ", "h"].includes(event.key.toLowerCase())) swallow(event);
    else if (byId("question").open) event.stopImmediatePropagation();
  };
  for (const type of ["mousedown", "click"]) addEventListener(type, onClick, true);
  addEventListener("keydown", onKey, true);
}

// A move of several actions, such as a deal. Nobody sees it, and it binds nobody, until it is sent.

import { ask, byId, element } from "./page.js";

let turn = null; // for which a draft is open
let picks = [];
let rows = [];
let otherButton;
let edits = Promise.resolve();

export const isDrafting = () => turn !== null;
export const draftPicks = () => picks;
export const partsOf = (draft) => draft.rows.flatMap((row) => row.parts);

/** Open a draft with some first picks. `buttonOf` gives a legal move's button, for the draft's `others`. */
export function openDraft(scene, first, buttonOf) {
  turn = scene.turn;
  picks = [];
  otherButton = buttonOf;
  show(scene.draft);
  byId("draft").focus();
  edit(() => first);
  // A draft that is whole from the start comes from a hint, so Enter sends it.
  edits = edits.then(() => document.activeElement === byId("draft") && byId("send").focus());
}

export function closeDraft() {
  turn = null;
  byId("draft").hidden = true;
}

const countOf = (action) => picks.filter((pick) => pick === action).length;

export function addPick(action) {
  const hasRoom = () => countOf(action) < partsOf({ rows }).find((part) => part.action === action).most;
  edit(() => (hasRoom() ? [...picks, action] : picks));
}

function removePick(action) {
  edit(() => picks.filter((pick, place) => place !== picks.indexOf(action)));
}

/** Edits wait their turn, so that quick clicks are all counted, each against the limits then. */
function edit(change) {
  const opened = turn;
  edits = edits.then(async () => {
    if (turn !== opened) return;
    const wanted = change();
    const draft = await ask("draft", { turn, picks: wanted });
    if (!draft || turn !== opened) return;
    picks = wanted;
    show(draft);
  });
}

function show(draft) {
  const focused = document.activeElement.id;
  rows = draft.rows;
  byId("parts").replaceChildren(
    ...rows.flatMap(({ title, parts }) => [
      element("h3", {}, title),
      element("div", { className: "row" }, ...parts.map(counter)),
    ]),
  );
  byId("terms").textContent = draft.words;
  byId("others").replaceChildren(...draft.others.map(otherButton).filter(Boolean));
  Object.assign(byId("send"), { disabled: !draft.ready, textContent: draft.send });
  byId("draft").hidden = false;
  byId("moves").hidden = true;
  if (focused) (byId(focused).disabled ? byId("draft") : byId(focused)).focus();
}

function counter({ action, name, most }) {
  const count = countOf(action);
  const button = (sign, verb, disabled, change) => {
    const properties = { id: `${verb}-${action}`, ariaLabel: `${verb} ${name}`, disabled };
    const made = element("button", { ...properties, onclick: () => change(action) }, sign);
    made.dataset.repeats = "";
    return made;
  };
  return element(
    "div",
    { className: "part" },
    button("+", "add", count >= most, addPick),
    element("span", { className: count ? "held" : "note" }, `${count} ${name}`),
    button("−", "remove", !count, removePick),
  );
}

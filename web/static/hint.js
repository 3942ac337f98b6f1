// The hint: the adviser's move, and the next best with their values if it has weighed them.

import { consider, markHint } from "./moves.js";
import { ask, byId, coloured, element } from "./page.js";

let turn = null; // for which a hint has been asked
let best = null;

export function forgetHint() {
  turn = best = null;
  byId("hint").hidden = true;
}

/** The first call shows the hint, and the second chooses its best move. */
export async function takeHint(scene, choose) {
  if (best) return choose(best);
  if (turn) return;
  turn = scene.turn;
  byId("adviser").textContent = `${scene.adviser} is thinking. A first hint can take a while.`;
  byId("advice").replaceChildren();
  byId("hint").hidden = false;
  const answer = await ask("hint", { turn });
  if (turn !== scene.turn) return;
  if (!answer) return forgetHint();
  best = answer.moves[0];
  const alone = scene.seats.length === 1;
  const measure = best.value === null ? "" : `, with ${alone ? "expected scores" : "rough win chances"}`;
  const isOutdone = answer.moves.some(({ value }) => value > best.value);
  const choice = `H takes the gold one${isOutdone ? "; no other is clearly better" : ""}`;
  byId("adviser").textContent = `${scene.adviser} suggests${measure} (${choice}):`;
  const figure = (value) => (alone ? value.toFixed(1) : `${(100 * value).toFixed(1)}%`);
  const button = (move) => {
    const value = move.value === null ? [] : [element("data", { value: move.value }, figure(move.value))];
    const made = element("button", {}, element("span", {}, ...coloured(move.words)), ...value);
    made.onclick = () => choose(move);
    made.onpointerenter = () => consider(move.action);
    made.onpointerleave = () => consider(null);
    return made;
  };
  byId("advice").replaceChildren(...answer.moves.map(button));
  markHint(best.action);
}

// The expert's review of a replay: a plot of the seats' values, and one seat's worst moves.

import { byId, coloured, element } from "./page.js";

const SVG = "http://www.w3.org/2000/svg";
const LANES = 5; // each mark has its own in the plot, so that none covers another

let seats, lastStep, jump, forfeit;
let values = []; // for each step so far, each seat's win chance; in solitaire, its expected score
let mistakes = []; // each has one move, or a group of them
let step = 0;

const isSolitaire = () => seats.length === 1;
const inWords = (value) => (isSolitaire() ? value.toFixed(1) : `${Math.round(100 * value)}%`);
const across = (at) => `${(100 * at) / lastStep}%`;

/** Lay out an empty review. `actions` has `jump(step)` and `watch(seat)`. */
export function setUpReview(outline, actions) {
  ({ seats } = outline);
  forfeit = { ...outline.forfeit, moves: [{ step: outline.actors.length }] };
  ({ jump } = actions);
  lastStep = Math.max(outline.actors.length, 1);
  const measure = isSolitaire() ? "Expected score" : "Win chances";
  byId("measure").textContent = `${measure}, as the expert sees the game`;
  byId("curves").setAttribute("viewBox", `0 0 ${lastStep} 1`);
  const key = ({ name }, seat) => {
    const properties = { title: `Watch and review ${name}`, onclick: () => actions.watch(seat) };
    return element("button", properties, ...coloured(name), " ", element("span"));
  };
  byId("legend").replaceChildren(...seats.map(key));
  byId("plot").onpointerdown = byId("plot").onpointermove = (event) => {
    if (event.buttons !== 1 || event.target.matches("button")) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    jump(Math.round(((event.clientX - left) / width) * lastStep));
  };
}

/** Show what the server has found for a seat, or for null; before it answers, only the plot. */
export function showReview(seat, review = { values, mistakes: [], progress: 0 }) {
  ({ values } = review);
  const whose = seat === null ? [] : coloured(` of ${seats[seat].name}`);
  byId("reviewed").replaceChildren("Worst moves", ...whose);
  const isWorking = review.progress < 1 && !review.failure;
  Object.assign(byId("progress"), { value: review.progress, hidden: !isWorking });
  byId("verdict").textContent = verdict(seat, review);
  showCurves(seat);
  const found = [...(seat !== null && seat === forfeit.seat ? [forfeit] : []), ...review.mistakes].slice(0, LANES);
  // An unchanged list is left alone, so that it keeps its focus and takes a click.
  if (JSON.stringify(found) !== JSON.stringify(mistakes)) {
    mistakes = found;
    byId("mistakes").replaceChildren(...mistakes.map(mistakeItem));
    byId("marks").replaceChildren(...mistakes.map(mark));
  }
  showReviewAt(step);
}

/** Point at a step in the plot, the legend and the list. */
export function showReviewAt(shown) {
  step = shown;
  byId("cursor").style.left = across(step);
  byId("legend").querySelectorAll("span").forEach((figure, seat) => {
    figure.textContent = values[step] ? inWords(values[step][seat]) : "";
  });
  mistakes.forEach((mistake, rank) => {
    const item = byId("mistakes").children[rank].firstChild;
    const current = mistake.moves.find((move) => move.step === step);
    item.ariaCurrent = byId("marks").children[rank].ariaCurrent = current ? "step" : null;
    if (mistake !== forfeit) tell(item, mistake, current ?? mistake.moves[0]);
  });
}

function verdict(seat, review) {
  if (review.failure) return `There is no review. ${review.failure}`;
  if (seat !== null && seat === forfeit.seat) return "";
  if (!review.values.length) return "Starting the expert. Its first use in a game can take a minute.";
  if (seat === null) return "Click a seat under the plot to see its worst moves.";
  if (review.mistakes.length) return "";
  if (review.progress < 1) return "Looking for better moves…";
  return "Played out, none of the expert's moves did clearly better. Small losses may be hidden in the noise.";
}

/** Draw a line for each seat. */
function showCurves(watched) {
  const all = isSolitaire() ? values.flat() : [];
  const [lowest, highest] = [Math.floor(Math.min(0, ...all)), Math.ceil(Math.max(1, ...all))];
  const depth = (value) => (highest - value) / (highest - lowest);
  byId("highest").textContent = values.length ? inWords(highest) : "";
  byId("lowest").textContent = values.length ? inWords(lowest) : "";
  const curve = ({ colour }, seat) => {
    const line = document.createElementNS(SVG, "polyline");
    line.setAttribute("points", values.map((row, at) => `${at},${depth(row[seat])}`).join(" "));
    line.setAttribute("stroke", colour);
    line.classList.toggle("rival", watched !== null && seat !== watched);
    return line;
  };
  byId("curves").replaceChildren(...seats.map(curve));
  [...byId("legend").children].forEach((key, seat) => (key.ariaPressed = seat === watched));
}

/** A button that goes to a mistake. In a group, each click goes on to its next move. */
function jumpButton({ moves }, ...children) {
  const next = () => moves[(moves.findIndex((move) => move.step === step) + 1) % moves.length];
  return element("button", { onclick: () => jump(next().step) }, ...children);
}

function mark(mistake, rank) {
  const button = jumpButton(mistake, rank + 1);
  const [{ step: at, played }] = mistake.moves;
  Object.assign(button, { className: "rank", title: `Move ${at}: ${played?.words ?? "the forfeit"}` });
  Object.assign(button.style, { left: across(at), top: `${(100 * (rank + 0.5)) / LANES}%` });
  return button;
}

function mistakeItem(mistake, rank) {
  const part = (className, ...children) => element("span", { className }, ...children);
  const { moves, chance, points, fault } = mistake;
  const parts = [part("rank", rank + 1)];
  if (mistake === forfeit) {
    const cause = fault ?? "The file does not say whether by an illegal move or by an error.";
    parts.push(part("forfeit", `Forfeited the game at move ${moves[0].step}. ${cause}`));
  } else {
    const gains = [
      ...(chance ? [gainOf(chance, 100, "% to win")] : []),
      gainOf(points, 1, " points"),
    ];
    parts.push(part("played"), part("better"), part("gain", ...(moves.length > 1 ? ["Summed: "] : []), ...gains));
  }
  const button = jumpButton(mistake, ...parts);
  if (chance) button.title = "What the better move gained when both were played out: win chance, and points of lead over the best rival";
  return element("li", {}, button);
}

/** A gain and its standard error. One that is within its noise is dimmed. */
function gainOf({ mean, error, clear }, scale, unit) {
  const digits = scale * error < 0.05 ? 2 : 1;
  const [gain, spread] = [mean, error].map((figure) => (scale * figure).toFixed(digits));
  return element("data", { value: mean, className: clear ? "clear" : "" }, `${mean < 0 ? "" : "+"}${gain} ± ${spread}${unit}`);
}

/** Spell out one of a mistake's moves, unless it is there already and might be under a click. */
function tell(item, { moves }, { step: at, played, better }) {
  if (item.value === String(at)) return;
  item.value = at;
  const group = moves.length > 1 ? `${moves.length} moves of a kind, such as move` : "Move";
  item.querySelector(".played").replaceChildren(`${group} ${at}: `, ...coloured(played.words));
  item.querySelector(".better").replaceChildren("Better: ", ...coloured(better.words));
}

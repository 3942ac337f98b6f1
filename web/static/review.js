// The expert's review of a replay: a plot of the seats' values, and one seat's worst moves.

import { byId, coloured, element } from "./page.js";

const SVG = "http://www.w3.org/2000/svg";

let seats, lastStep, jump;
let values = []; // for each step so far, each seat's win chance; in solitaire, its expected score
let mistakes = [];
let step = 0;

const isSolitaire = () => seats.length === 1;
const inWords = (value) => (isSolitaire() ? value.toFixed(1) : `${Math.round(100 * value)}%`);
const across = (at) => `${(100 * at) / lastStep}%`;

/** Lay out an empty review. `actions` has `jump(step)` and `watch(seat)`. */
export function setUpReview(outline, actions) {
  ({ seats } = outline);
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
  const depth = showCurves(seat);
  // An unchanged list is left alone, so that it keeps its focus and takes a click.
  if (JSON.stringify(review.mistakes) !== JSON.stringify(mistakes)) {
    ({ mistakes } = review);
    byId("mistakes").replaceChildren(...mistakes.map(mistakeItem));
    const marks = mistakes.map((each, rank) => mark(each, rank, depth(values[each.step][seat])));
    byId("marks").replaceChildren(...marks.reverse());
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
  for (const button of document.querySelectorAll("#mistakes button, #marks button")) {
    button.ariaCurrent = Number(button.value) === step ? "step" : null;
  }
}

function verdict(seat, review) {
  if (review.failure) return `There is no review. ${review.failure}`;
  if (!review.values.length) return "Starting the expert. Its first use in a game can take a minute.";
  if (seat === null) return "Click a seat under the plot to see its worst moves.";
  if (review.mistakes.length) return "";
  return review.progress < 1 ? "Looking for better moves…" : "The expert finds no clear mistake.";
}

/** Draw a line for each seat, and return the function from a value to its depth, from 0 to 1. */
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
  return depth;
}

const jumpButton = (at, ...children) =>
  element("button", { value: at, onclick: () => jump(at) }, ...children);

function mark(mistake, rank, depth) {
  const button = jumpButton(mistake.step, rank + 1);
  Object.assign(button, { className: "rank", title: `Move ${mistake.step}: ${mistake.played}` });
  Object.assign(button.style, { left: across(mistake.step), top: `${100 * depth}%` });
  return button;
}

function mistakeItem({ step: at, played, better, gain, error }, rank) {
  const button = jumpButton(
    at,
    element("span", { className: "rank" }, rank + 1),
    element("span", { className: "played" }, `Move ${at}: `, ...coloured(played)),
    element("span", { className: "gain" }, `+${inWords(gain)}`),
    element("span", { className: "better" }, "Better: ", ...coloured(better)),
  );
  const spread = isSolitaire() ? `${error.toFixed(2)} points` : `${(100 * error).toFixed(1)}%`;
  button.title = `The better move gains ${inWords(gain)}, with a standard error of ${spread}`;
  return element("li", {}, button);
}

// Lists a folder's recorded games. The filter and the order are kept in the address.

import { ask, byId, element } from "./page.js";

const CHECK_MILLISECONDS = 2000;

const { agent, outcome, sort } = byId("filter").elements;
const opening = new URLSearchParams(location.search);
const headings = [...document.querySelectorAll("th button")];
const collator = new Intl.Collator(undefined, { numeric: true });
let list = { games: [], unread: 0 };
let rows = new Map(); // the elements that are shown, by all that they say
let place = JSON.parse(sessionStorage.getItem(location.search)); // to which the reader comes back

/** The seat from which to watch a game, or null for none; -1 if the filter leaves the game out. */
function seatWanted({ seats = [] }) {
  if (!agent.value && !outcome.value) return null;
  const isHeld = (seat) => !agent.value || seat.holder === agent.value;
  // An agent in several seats has not lost if one of them won.
  const hasWon = agent.value && seats.some((seat) => isHeld(seat) && seat.outcome === "won");
  if (hasWon && outcome.value === "lost") return -1;
  return seats.findIndex((seat) => isHeld(seat) && [seat.outcome, ""].includes(outcome.value));
}

function link({ game, file }, seat, ...children) {
  const position = new URLSearchParams(seat === null ? { game, file } : { game, file, seat });
  return element("a", { href: `/game?${position}` }, ...children);
}

function row(entry) {
  const cell = (...children) => element("td", {}, ...children);
  const { name, failure } = entry;
  if (failure) return element("tr", {}, cell(name), element("td", { colSpan: 4 }, failure));
  const seatLink = ({ name, holder, colour, score, outcome }, seat) => {
    const made = link(entry, seat, `${holder} `, element("b", {}, score));
    Object.assign(made, { className: `button ${outcome ?? ""}`, title: name });
    made.style.borderLeftColor = colour;
    return made;
  };
  const cells = [link(entry, seatWanted(entry), name), entry.title, entry.moves].map((each) => cell(each));
  return element("tr", {}, ...cells, cell(...entry.seats.map(seatLink)), cell(entry.result));
}

/** The points by which the chosen agent, or else the best seat, leads the others. */
function leadOf({ seats }) {
  const ranked = seats.toSorted((one, other) => other.score - one.score);
  const own = ranked.find(({ holder }) => holder === agent.value) ?? ranked[0];
  return own.score - (ranked.find((seat) => seat !== own)?.score ?? 0);
}

/** The chosen order. Files that cannot be opened come last. */
function compare(one, other) {
  if (one.failure || other.failure) return Boolean(one.failure) - Boolean(other.failure);
  const column = sort.value.replace("-", "") || "name";
  const [first, second] = [one, other].map((entry) => (column === "lead" ? leadOf(entry) : entry[column]));
  const order = typeof first === "number" ? first - second : collator.compare(first, second);
  return sort.value.startsWith("-") ? -order : order;
}

/** Rows that have not changed are left alone, so that the reader keeps the place and the focus. */
function show() {
  const body = byId("games");
  const entries = list.games.filter((entry) => seatWanted(entry) !== -1).sort(compare);
  const keyed = (entry) => {
    const key = JSON.stringify([entry, seatWanted(entry)]);
    return [key, rows.get(key) ?? Object.assign(row(entry), { id: entry.file })];
  };
  const before = rows;
  rows = new Map(entries.map(keyed));
  for (const [key, old] of before) if (!rows.has(key)) old.remove();
  let next = body.firstChild;
  for (const wanted of rows.values()) {
    if (wanted === next) next = next.nextSibling;
    else body.insertBefore(wanted, next);
  }
  const [shown, all] = [entries, list.games].map((some) => some.filter(({ failure }) => !failure).length);
  const damaged = list.games.length - all;
  const counts = [`${shown} of ${all} games`];
  if (damaged) counts.push(`${damaged} ${damaged === 1 ? "file" : "files"} that cannot be opened`);
  if (list.unread) counts.push(`${list.unread} more to read`);
  byId("count").textContent = counts.join(", ");
  for (const { value, parentNode } of headings) {
    parentNode.ariaSort = { [value]: "ascending", [`-${value}`]: "descending" }[sort.value || "name"] ?? null;
  }
}

function offerAgent(name) {
  if (![...agent.options].some(({ value }) => value === name)) agent.add(new Option(name, name));
}

/** Keep up with the folder. The server sends the rows only when they have changed. */
async function read() {
  const answer = await ask("games", { version: list.version });
  if (answer?.games) {
    list = answer;
    byId("folder").textContent = `Replays in ${list.folder}`;
    new Set(list.games.flatMap(({ seats = [] }) => seats.map(({ holder }) => holder))).forEach(offerAgent);
    show();
    if (place && byId(place.id)) scrollBy(0, byId(place.id).getBoundingClientRect().top - place.top);
    if (!list.unread || byId(place?.id)) place = null;
  }
  setTimeout(read, answer?.unread ? 0 : CHECK_MILLISECONDS);
}

function writeAddress() {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(byId("filter")))}`);
}

byId("filter").onchange = () => {
  writeAddress();
  show();
};
for (const heading of headings) {
  heading.onclick = () => {
    sort.value = (sort.value || "name") === heading.value ? `-${heading.value}` : heading.value;
    byId("filter").onchange();
  };
}
history.scrollRestoration = "manual";
addEventListener("pagehide", () => {
  const first = [...rows.values()].find((each) => each.getBoundingClientRect().top >= 0);
  if (first) sessionStorage.setItem(location.search, JSON.stringify({ id: first.id, top: first.getBoundingClientRect().top }));
});
offerAgent(opening.get("agent") ?? "");
for (const menu of [agent, outcome]) {
  menu.value = opening.get(menu.name) ?? "";
  if (menu.selectedIndex < 0) menu.value = "";
}
if (headings.some(({ value }) => [value, `-${value}`].includes(opening.get("sort")))) sort.value = opening.get("sort");
read();

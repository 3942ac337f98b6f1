// Lists a folder's recorded games. The filter is kept in the address.

import { ask, byId, element } from "./page.js";

const CHECK_MILLISECONDS = 2000;

const { agent, outcome } = byId("filter").elements;
const opening = new URLSearchParams(location.search);
const games = [];
let files = 0;

/** The seat from which to watch a game, or null for none; -1 if the filter leaves the game out. */
function seatWanted({ seats = [] }) {
  if (!agent.value && !outcome.value) return null;
  const isHeld = (seat) => !agent.value || seat.holder === agent.value;
  // An agent in several seats has not lost if one of them won.
  const hasWon = agent.value && seats.some((seat) => isHeld(seat) && seat.outcome === "won");
  if (hasWon && outcome.value === "lost") return -1;
  return seats.findIndex((seat) => isHeld(seat) && [seat.outcome, ""].includes(outcome.value));
}

function link(game, seat, ...children) {
  const position = new URLSearchParams(seat === null ? { game } : { game, seat });
  return element("a", { href: `/game?${position}` }, ...children);
}

function row(entry) {
  const cell = (...children) => element("td", {}, ...children);
  const { name, game, failure } = entry;
  if (failure) return element("tr", {}, cell(name), element("td", { colSpan: 4 }, failure));
  const seatLink = ({ name, holder, colour, score, outcome }, seat) => {
    const made = link(game, seat, `${holder} `, element("b", {}, score));
    Object.assign(made, { className: `button ${outcome ?? ""}`, title: name });
    made.style.borderLeftColor = colour;
    return made;
  };
  const cells = [link(game, seatWanted(entry), name), entry.title, entry.moves].map((each) => cell(each));
  return element("tr", {}, ...cells, cell(...entry.seats.map(seatLink)), cell(entry.result));
}

function append(entries) {
  const body = byId("games");
  for (const entry of entries) if (seatWanted(entry) !== -1) body.append(row(entry));
  const reading = games.length < files ? `, with ${files - games.length} more to read` : "";
  byId("count").textContent = `${body.childElementCount} of ${games.length} games${reading}`;
}

function offerAgent(name) {
  if (![...agent.options].some(({ value }) => value === name)) agent.add(new Option(name, name));
}

/** Read the list in parts. Begin again whenever the server's first part is no longer this one's. */
async function read(opened) {
  const first = await ask("games", { first: 0 });
  const identity = first && JSON.stringify([first.folder, first.games]);
  if (first && identity !== opened) {
    games.length = 0;
    byId("games").replaceChildren();
    byId("folder").textContent = `Replays in ${first.folder}`;
  }
  files = first?.count;
  while (games.length < files) {
    const part = games.length ? await ask("games", { first: games.length }) : first;
    if (!part?.games.length) break;
    games.push(...part.games);
    for (const { seats = [] } of part.games) for (const { holder } of seats) offerAgent(holder);
    append(part.games);
  }
  setTimeout(read, CHECK_MILLISECONDS, identity ?? opened);
}

byId("filter").onchange = () => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(byId("filter")))}`);
  byId("games").replaceChildren();
  append(games);
};
offerAgent(opening.get("agent") ?? "");
for (const menu of [agent, outcome]) {
  menu.value = opening.get(menu.name) ?? "";
  if (menu.selectedIndex < 0) menu.value = "";
}
read();

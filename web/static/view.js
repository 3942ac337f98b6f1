// How the table and the replay page both show a game: its picture with its notes, and its log.

import { byId, coloured, element } from "./page.js";
import { refreshTip } from "./tip.js";

const LINE_PIXELS = 8;

const log = byId("log");
let shownLines = [];
let follows = true; // the log's end, which it does unless the reader has scrolled away from there
let pinnedAt = 0;

/** Show a position, or a moment, whose caption describes it. */
export function showPicture({ picture, description, caption }) {
  const svg = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  byId("picture").replaceChildren(svg);
  byId("description").textContent = description ?? caption;
  refreshTip();
}

/**
 * Show the first `count` lines of a history, of which those from `seen` on are new.
 * The lines of `moments` are marked, and most of all line number `current`, counted from 1.
 */
export function showLog(history, { seen, count, moments, current }) {
  noteScroll();
  const differs = shownLines.findIndex((text, index) => index >= count || text !== history[index].text);
  while (differs >= 0 && log.childElementCount > differs) log.lastChild.remove();
  for (const line of history.slice(log.childElementCount, count)) {
    log.append(element("li", { className: line.private ? "private" : "" }, ...coloured(line.text)));
  }
  shownLines = history.slice(0, count).map(({ text }) => text);
  const drawn = new Set(moments.map(({ lines }) => lines));
  [...log.children].forEach(({ classList }, index) => {
    classList.toggle("new", index >= seen);
    classList.toggle("drawn", drawn.has(index + 1));
    classList.toggle("current", index + 1 === current);
  });
  keepUp();
}

/** The number, from 1, of the log's line that an event came from; 0 if from none. */
export const lineOf = ({ target }) => [...log.children].indexOf(target.closest("li")) + 1;

/** Go to the log's end, wherever the reader had left it. */
export function followLog() {
  follows = true;
  keepUp();
}

function keepUp() {
  if (follows) log.scrollTop = log.scrollHeight;
  pinnedAt = log.scrollTop;
}

/** Only scrolling ends the following. A line that wraps or a window that shrinks does not. */
function noteScroll() {
  if (log.scrollTop !== pinnedAt) follows = log.scrollHeight - log.scrollTop - log.clientHeight < LINE_PIXELS;
  pinnedAt = log.scrollTop;
}

log.onscroll = noteScroll;
new ResizeObserver(keepUp).observe(log);

// What the pages share. Words from the server are only ever set as text.

const MESSAGE_MILLISECONDS = 6000;
const NO_SERVER = "The server does not answer. Is astrozoo still running in the terminal?";
let colours = new Map();
let messageTimer;

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The server's answer to a command, or null after a refusal, which is shown, or if `signal` aborts. */
export async function ask(command, args = {}, signal = undefined) {
  let response;
  try {
    response = await fetch(`/api/${command}`, { method: "POST", body: JSON.stringify(args), signal });
  } catch {
    if (!signal?.aborted || signal.reason.name === "TimeoutError") say(NO_SERVER);
    return null;
  }
  if (byId("message").textContent === NO_SERVER) say("");
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  say(answer?.message ?? "The server failed. The terminal has the details.");
  return null;
}

/** A message fades, but for that of a missing server, which stays until the server answers. */
function say(message) {
  Object.assign(byId("message"), { textContent: message, hidden: !message });
  clearTimeout(messageTimer);
  if (message && message !== NO_SERVER) messageTimer = setTimeout(say, MESSAGE_MILLISECONDS, "");
}

/** Text and elements that spell these words, with each seat's name in its colour. */
export function coloured(words) {
  return words.split(/(player_\d)/).map((part) => {
    if (!colours.has(part)) return part;
    const name = element("b", {}, part);
    name.style.color = colours.get(part);
    return name;
  });
}

export function showSeats(seats) {
  colours = new Map(seats.map((seat) => [seat.name, seat.colour]));
  const item = (seat) => element("li", { title: seat.holder }, ...coloured(seat.name), ` ${seat.holder}`);
  byId("seats").replaceChildren(...seats.map(item));
}

/** Run a handler for each key named. A focused menu keeps all but letters. */
export function onKeys(handlers) {
  addEventListener("keydown", (event) => {
    const handler = handlers[event.key.toLowerCase()];
    const isLetter = /^[a-z]$/i.test(event.key);
    const taken = !isLetter && event.target.matches("select");
    if (!handler || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    handler();
  });
}

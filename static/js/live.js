// Merges the board in whenever the server says that it has changed.
import { keepPolling } from "./polling.js";

let actionsUnderWay = 0;
let isLeaving = false;

function address() {
  // An action's own answer brings the news.
  if (actionsUnderWay || isLeaving) return null;
  const board = document.getElementById("board");
  const query = new URLSearchParams({ seen: board.dataset.seen });
  for (const input of board.querySelectorAll("#view input")) query.set(input.name, input.value);
  return `${board.dataset.poll}?${query}`;
}

function use(response, html) {
  isLeaving = response.headers.has("HX-Redirect") || response.status === 404;
  if (response.headers.has("HX-Redirect")) return location.assign(response.headers.get("HX-Redirect"));
  if (response.status === 404) return location.reload();
  if (!response.ok) throw new Error(`The poll was answered with ${response.status}.`);
  const board = document.getElementById("board");
  const wasOwed = document.getElementById("owed");
  clearFailures();
  clearOldNotice();
  htmx.swap(board, html, { swapStyle: "morph", settleDelay: 0 }, { contextElement: board });
  htmx.trigger(document.body, "board:changed");
  if (!wasOwed && document.activeElement === document.body) {
    document.querySelector(".sheet #owed")?.scrollIntoView({ block: "nearest" });
  }
}

const poll = keepPolling({ address, use, showReach: (reached) => (document.getElementById("offline").hidden = reached) });

// An action that takes the party to another map brings that map with it, and a reload must too.
let shownUrl = document.getElementById("board").dataset.url;
document.addEventListener("htmx:afterSettle", () => {
  const { url } = document.getElementById("board").dataset;
  if (url !== shownUrl) history.replaceState(null, "", url);
  shownUrl = url;
});

addEventListener("pagehide", () => (isLeaving = false));

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (detail.target.id !== "board") return;
  actionsUnderWay += 1;
  poll.stop();
  detail.xhr.addEventListener("loadend", () => {
    actionsUnderWay -= 1;
    poll.ask();
  });
});

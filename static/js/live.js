// Asks the server whether the board has changed, and merges it in when it has.
const EVERY_MS = 1000;
const HIDDEN_EVERY_MS = 5000;
const GIVE_UP_MS = 5000;
let timer;
let polling = false;
let actionsUnderWay = 0;
let actionsBegun = 0;

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (detail.target.id !== "board") return;
  actionsBegun += 1;
  actionsUnderWay += 1;
  detail.xhr.addEventListener("loadend", () => (actionsUnderWay -= 1));
});

// AbortSignal.timeout does this, but Safari before 16 lacks it.
function givingUp() {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), GIVE_UP_MS);
  return controller.signal;
}

async function refresh() {
  const board = document.getElementById("board");
  const begun = actionsBegun;
  const query = new URLSearchParams({ seen: board.dataset.seen });
  for (const input of board.querySelectorAll("#view input")) query.set(input.name, input.value);
  const response = await fetch(`${board.dataset.poll}?${query}`, {
    headers: { "HX-Request": "true", "HX-Current-URL": location.href },
    cache: "no-store",
    signal: givingUp(),
  });
  if (response.headers.has("HX-Redirect")) return location.assign(response.headers.get("HX-Redirect"));
  if (response.status === 404) return location.reload();
  if (!response.ok) throw new Error(`The poll was answered with ${response.status}.`);
  const html = await response.text();
  // An action's own answer is at least as new as this one.
  if (!html || begun !== actionsBegun) return;
  const wasOwed = document.getElementById("owed");
  clearFailures();
  clearOldNotice();
  htmx.swap(board, html, { swapStyle: "morph", settleDelay: 0 }, { contextElement: board });
  htmx.trigger(document.body, "board:changed");
  if (!wasOwed && document.activeElement === document.body) {
    document.querySelector(".sheet #owed")?.scrollIntoView({ block: "nearest" });
  }
}

async function poll() {
  if (polling) return;
  clearTimeout(timer);
  polling = true;
  if (!actionsUnderWay) {
    const reached = await refresh().then(() => true, () => false);
    document.getElementById("offline").hidden = reached;
  }
  polling = false;
  timer = setTimeout(poll, document.hidden ? HIDDEN_EVERY_MS : EVERY_MS);
}

document.addEventListener("visibilitychange", poll);
addEventListener("online", poll);
timer = setTimeout(poll, EVERY_MS);

// Keeps a request for news waiting at the server, and asks again whenever it ends.
import { givePlaceUp, hasPlace, takePlace } from "./polling-places.js";

const SOON_MS = 100;
const EVERY_MS = 1000;
const HIDDEN_EVERY_MS = 5000;
const GIVE_UP_MS = 5000;
const GIVE_UP_WAITING_MS = 65000;
const SLEPT_MS = 4000;
const NOTHING_NEW = 204;

// `address` gives what to ask, or nothing for a pause. `use` gets each answer but "nothing new", with its text.
export function keepPolling({ address, use, showReach = () => {} }) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("");
  let underWay = null;
  let timer;
  let isWaiting = false;
  // A dead connection looks like a waiting request, so one that is in doubt is tried with a quick one.
  let isInDoubt = false;

  function stop() {
    clearTimeout(timer);
    underWay?.abort();
    underWay = null;
    isWaiting = false;
  }

  async function fetchNews(url, signal) {
    const headers = { "HX-Request": "true", "HX-Current-URL": location.href };
    if (!isWaiting) headers.Prefer = "wait=0";
    const response = await fetch(url, { headers, cache: "no-store", signal });
    const text = await response.text();
    if (response.status === NOTHING_NEW) return false;
    if (!signal.aborted && url === address()) use(response, text);
    return true;
  }

  async function ask() {
    stop();
    const url = address();
    if (!url) return;
    const request = new AbortController();
    const began = Date.now();
    underWay = request;
    isWaiting = !isInDoubt && hasPlace(id);
    timer = setTimeout(() => request.abort(), isWaiting ? GIVE_UP_WAITING_MS : GIVE_UP_MS);
    const hadNews = await fetchNews(url, request.signal).catch(() => null);
    if (underWay !== request) return;
    const isReached = hadNews !== null;
    // A proxy may cut a waiting request off, which is no reason to alarm anyone.
    if (!isReached && isWaiting) return check();
    showReach(isReached);
    const mayWaitNow = isReached && (hadNews || isInDoubt) && hasPlace(id);
    const interval = document.hidden ? HIDDEN_EVERY_MS : EVERY_MS;
    isInDoubt = !isReached;
    stop();
    timer = setTimeout(ask, mayWaitNow ? SOON_MS : Math.max(SOON_MS, began + interval - Date.now()));
  }

  function check() {
    isInDoubt = true;
    ask();
  }

  function comeForward() {
    if (document.hidden) return;
    takePlace(id);
    check();
  }

  function leave() {
    stop();
    givePlaceUp(id);
  }

  // A laptop that wakes fires no event, but its clock has jumped.
  let lastAwake = Date.now();
  setInterval(() => {
    if (Date.now() - lastAwake > SLEPT_MS && !document.hidden) check();
    lastAwake = Date.now();
  }, EVERY_MS);

  document.addEventListener("visibilitychange", comeForward);
  document.addEventListener("freeze", leave);
  document.addEventListener("resume", check);
  addEventListener("focus", () => isWaiting || comeForward());
  addEventListener("pageshow", ({ persisted }) => persisted && comeForward());
  addEventListener("pagehide", leave);
  addEventListener("online", check);
  addEventListener("offline", check);
  addEventListener("storage", () => isWaiting && !hasPlace(id) && ask());
  if (!document.hidden) takePlace(id);
  timer = setTimeout(ask, SOON_MS);
  return { ask, stop };
}

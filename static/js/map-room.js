// The room that the GM's map has: its two sizes, and putting aside the news that lies over it.
// Both are classes of the root, where a refresh of the page leaves them alone.
import { choose, isChosen } from "./storage.js";

const SIZE_KEY = "large-map";
const { classList } = document.documentElement;
let known = new Set();

// One die that is answered, or one request, is no reason to bring back the others.
function newsOnPage() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const clock = document.getElementById("clock").textContent;
  return [
    ...all("#owed .face").map(({ name }) => `${clock} ${name}`),
    ...all("#unfinished").map(({ textContent }) => `${clock} ${textContent}`),
    ...all("#requests [id], #middle > .outcome").map(({ id }) => id),
  ];
}

function showWhatIsNew() {
  const news = newsOnPage();
  if (news.some((item) => !known.has(item))) classList.remove("news-aside");
  known = new Set(news);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("#aside")) classList.toggle("news-aside");
  if (!target.closest("#enlarge")) return;
  choose(SIZE_KEY, classList.toggle("large-map"));
  document.getElementById("view-map").checked = true;
});

document.addEventListener("htmx:afterSettle", showWhatIsNew);
classList.toggle("large-map", isChosen(SIZE_KEY));
showWhatIsNew();

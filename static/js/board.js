// The small courtesies of the dashboard and the sheet. Every form works without them.
const DOUBLE_TAP_MS = 350;
const PHONE = "(max-width: 759px), (max-height: 519px)";
let lastTapAt = 0;

// The server counts a repeated key once. This catches the tap that lands after its answer,
// on whichever button has taken the old one's place.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || !event.isTrusted || "repeats" in button.dataset) return;
  if (event.detail > 1 && event.timeStamp - lastTapAt < DOUBLE_TAP_MS) {
    event.preventDefault();
    event.stopPropagation();
  }
  lastTapAt = event.timeStamp;
}, true);

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.querySelector("summary").contains(event.target)) menu.open = false;
  }
});

document.addEventListener("keydown", (event) => {
  const menu = event.key === "Escape" && event.target.closest("details.menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A chip and the box beside it answer the same question, so using one clears the other.
document.addEventListener("input", ({ target }) => {
  const group = target.closest(".either");
  if (target.type === "radio") group?.querySelectorAll("[type=text]").forEach((box) => (box.value = ""));
  if (target.type === "text") group?.querySelectorAll("[type=radio]").forEach((chip) => (chip.checked = false));
}, true);

function afterPanelOpened() {
  const panel = document.getElementById("panel");
  const first = panel.querySelector("[data-first]");
  const wasTab = document.activeElement.matches(".tabs > a");
  (first ?? (wasTab ? null : panel.querySelector("h2")))?.focus({ preventScroll: true });
  if (panel.querySelector("[data-pick]")) {
    show("map");
    // On a phone the map has just come up above or beside the tool, and both must be in view.
    if (matchMedia(PHONE).matches) return document.getElementById("stage").scrollIntoView();
  }
  if (!wasTab) panel.scrollIntoView({ block: panel.offsetHeight > innerHeight - 140 ? "start" : "nearest" });
}

// "map" or "journal", on a dashboard that has both.
function show(view) {
  const choice = document.getElementById(`view-${view}`);
  if (choice) choice.checked = true;
}

document.addEventListener("click", ({ target }) => show(target.closest("[data-shows]")?.dataset.shows));

function afterAction(refused, isNewTool, outcomeBefore) {
  const problem = refused && document.querySelector("#board form:not(.previewing) [aria-invalid=true]");
  const owed = document.getElementById("owed");
  const alarm = document.getElementById("unfinished");
  const summary = document.querySelector(".outcome:has(#summary)");
  const question = document.querySelector("#question .primary");
  const first = document.querySelector("#panel [data-first]");
  if (question) question.focus();
  else if (problem) problem.focus();
  else if (owed && matchMedia("(pointer: fine)").matches) owed.querySelector(".face").focus();
  else if (owed) owed.scrollIntoView({ block: "nearest" });
  else if (alarm?.getBoundingClientRect().top < 0) alarm.scrollIntoView({ block: "nearest" });
  else if (summary && summary.id !== outcomeBefore) summary.scrollIntoView({ block: "nearest" });
  else if (isNewTool && first) first.focus({ preventScroll: true });
  else if (document.activeElement === document.body) {
    document.querySelector("#panel h2")?.focus({ preventScroll: true });
  }
}

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const { target, requestConfig, xhr } = detail;
  if (xhr.status !== 200 && xhr.status !== 422) return;
  if (target.id === "board") clearFailures();
  // What the page was opened with, such as a count of walls, has been read by the first action.
  if (target.id === "board" && requestConfig.verb === "post") document.querySelectorAll("main > .banner[role=status]").forEach((banner) => banner.remove());
  const toolBefore = { ...document.querySelector("#panel .tool")?.dataset };
  const outcomeBefore = document.querySelector(".outcome")?.id;
  // The element that asked may not survive the merge, so its own events cannot be waited for.
  queueMicrotask(() => {
    if (target.id === "panel") afterPanelOpened();
    if (target.id !== "board") return;
    const tool = document.querySelector("#panel .tool");
    const isNewTool = tool?.dataset.token !== toolBefore.token;
    if (requestConfig.verb === "post") afterAction(xhr.status === 422, isNewTool, outcomeBefore);
    const wasItsOwn = requestConfig.path.includes(`/do/${toolBefore.tab}/`);
    if (isNewTool && xhr.status === 200) htmx.trigger(document.body, "tool:done", { tab: wasItsOwn && toolBefore.tab });
    const showsRefusal = xhr.status === 422 && tool?.querySelector(".error");
    if (!isNewTool && !showsRefusal) htmx.trigger(document.body, "board:changed");
  });
});

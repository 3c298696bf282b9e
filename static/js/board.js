// The small courtesies of the dashboard and the sheet. Every form works without them.
const DOUBLE_TAP_MS = 350;
let lastTap = { label: null, at: 0 };

function showFailure(text) {
  const toast = document.createElement("p");
  toast.className = "toast failed";
  toast.textContent = text;
  document.getElementById("notice").replaceChildren(toast);
}

// The server counts a repeated key once. This catches the tap that lands after its answer,
// on the fresh button that has taken the old one's place.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || !event.isTrusted || "repeats" in button.dataset) return;
  const label = button.textContent;
  if (event.detail > 1 && label === lastTap.label && event.timeStamp - lastTap.at < DOUBLE_TAP_MS) {
    event.preventDefault();
    event.stopPropagation();
  }
  lastTap = { label, at: event.timeStamp };
}, true);

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.querySelector("summary").contains(event.target)) menu.open = false;
  }
  event.target.closest(".toast")?.remove();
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
  const heading = document.querySelector("#panel h2");
  if (document.activeElement.closest(".tabs")) return;
  heading.focus({ preventScroll: true });
  const panel = document.getElementById("panel");
  panel.scrollIntoView({ block: panel.offsetHeight > innerHeight - 140 ? "start" : "nearest" });
}

function afterAction(refused) {
  const problem = refused && document.querySelector("#board form:not(.previewing) [aria-invalid=true]");
  const owed = document.getElementById("owed");
  if (problem) problem.focus();
  else if (owed && matchMedia("(pointer: fine)").matches) owed.querySelector(".face").focus();
  else if (owed) owed.scrollIntoView({ block: "nearest" });
  else if (document.activeElement === document.body) {
    document.querySelector("#panel h2")?.focus({ preventScroll: true });
  }
}

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const { target, requestConfig, xhr } = detail;
  if (xhr.status !== 200 && xhr.status !== 422) return;
  // The element that asked may not survive the merge, so its own events cannot be waited for.
  queueMicrotask(() => {
    if (target.id === "panel") afterPanelOpened();
    if (target.id !== "board") return;
    if (requestConfig.verb === "post") afterAction(xhr.status === 422);
    const panelIsNew = requestConfig.elt.matches?.(".tool");
    if (!panelIsNew) htmx.trigger(document.body, "board:changed");
  });
});

function whyItFailed({ status }, stated) {
  if (stated) return stated;
  if (status === 403) return "This page has gone stale. Reload it and try again.";
  if (status === 404) return "That is gone, or no longer yours to change. Reload the page.";
  if (status) return `The server failed (${status}), and nothing was changed. Try again.`;
  return "The server did not answer. Try again: a repeat counts only once.";
}

for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail }) => {
    showFailure(whyItFailed(detail.xhr, detail.xhr.getResponseHeader("Radsite-Failure")));
  });
}

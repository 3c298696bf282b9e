// Notices, errors and questions: showing them, and clearing them once they are old.
const READING_MS = 5000;
// A proxy or the tunnel answers with these when Radsite does not.
const UNREACHED = [502, 503, 504, 520, 521, 522, 523, 524];
let noticedAt = 0;

function showFailure(text) {
  const toast = Object.assign(document.createElement("p"), { className: "toast failed", textContent: text });
  const close = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "×" });
  close.setAttribute("aria-label", "Close");
  close.dataset.closes = "";
  toast.append(close);
  document.getElementById("notice")?.replaceChildren(toast);
}

// No later state of the game shows that taps went missing, so this stays until it is seen to.
function noteUnsent(count) {
  const text = `Later taps not sent: ${count}.`;
  const question = document.querySelector("#question div");
  if (question) return question.append(Object.assign(document.createElement("p"), { textContent: text }));
  showFailure(`${document.querySelector("#notice .failed")?.firstChild.textContent ?? ""} ${text}`);
  document.querySelector("#notice .failed").classList.add("unsent");
}

function clearFailures() {
  for (const old of document.querySelectorAll("#notice .failed:not(.unsent), .told > .error")) old.remove();
}

// What one action came to is stale once somebody else has moved the game on.
function clearOldNotice() {
  if (Date.now() - noticedAt > READING_MS) document.querySelector("#notice .toast:not(.failed)")?.remove();
}

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig?.verb === "post") noticedAt = Date.now();
});

function whyItFailed(xhr) {
  const stated = xhr.getResponseHeader("Radsite-Failure");
  if (stated) return stated;
  if (xhr.status === 403) return "This page has gone stale. Reload it and try again.";
  if (xhr.status === 404) return "That is gone, or no longer yours to change. Reload the page.";
  if (xhr.status === 413) return "That is more than the proxy in front of Radsite lets through, so nothing was changed.";
  if (xhr.status === 429) return "Too much is being sent at once, so nothing was changed. Wait a moment, then try again.";
  if (xhr.status === 530) return "Radsite cannot be reached. Try again, and if this lasts, ask your GM whether its address has changed.";
  // Either can come after the action was saved.
  const cause = !xhr.status || UNREACHED.includes(xhr.status) ? "The server did not answer." : `The server failed (${xhr.status}).`;
  return `${cause} Try again: a repeat counts only once.`;
}

for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(name, ({ detail }) => showFailure(whyItFailed(detail.xhr)));
}

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-closes]")) return;
  event.preventDefault();
  document.getElementById("notice").replaceChildren();
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.getElementById("notice")?.replaceChildren();
});

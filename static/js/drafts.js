// Keeps what was typed in a tab until it is sent, and asks for a preview whenever it changes.
const drafts = new Map();
let draftsUrl = document.getElementById("board").dataset.url;
const shownTool = () => document.querySelector("#panel .tool");

function keepDraft(tool) {
  const values = valuesOf(new FormData(tool));
  delete values.csrfmiddlewaretoken;
  drafts.set(tool.dataset.tab, { values, usesRows: tool.id === "party-tool" });
}

// What to open a tab with. Who is ticked belongs to the rows, so that is read afresh.
function draftOf(tab) {
  const { values, usesRows } = drafts.get(tab) ?? {};
  return usesRows ? { ...values, who: tickedIds() } : values;
}

document.addEventListener("input", ({ target }) => {
  const tool = shownTool();
  const isTyped = tool?.contains(target) && !target.closest(".unfold");
  if (isTyped && tool.dataset.tab) keepDraft(tool);
  if (isTyped || (target.closest("#party") && tool?.id === "party-tool")) htmx.trigger(document.body, "tool:changed");
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const draft = detail.verb === "get" && draftOf(detail.elt.dataset.tab);
  for (const [name, values] of Object.entries(draft || {})) {
    for (const value of values) detail.formData.append(name, value);
  }
}, true);

// A tool that has been carried out starts blank. The one that follows it gets its own draft back.
document.addEventListener("tool:done", ({ detail }) => {
  drafts.delete(detail.tab);
  const { tab } = shownTool().dataset;
  if (drafts.has(tab)) document.getElementById(`tab-${tab}`).click();
});

// A preview that nobody will see is aborted, so that the server drops it. hx-sync alone would miss
// one whose form has left the page, or whose element htmx has set up afresh since it asked.
const previewsUnderWay = new Map();
const previewAround = (element) => element.closest(".preview, .odds");

document.addEventListener("htmx:confirm", ({ detail }) => previewsUnderWay.get(previewAround(detail.elt))?.abort());

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  const place = previewAround(elt);
  if (!place) return;
  previewsUnderWay.set(place, xhr);
  xhr.addEventListener("loadend", () => previewsUnderWay.get(place) === xhr && previewsUnderWay.delete(place));
});

document.addEventListener("htmx:afterSettle", () => {
  // What was marked on one map means nothing on the next.
  const { url } = document.getElementById("board").dataset;
  if (url !== draftsUrl) drafts.clear();
  draftsUrl = url;
  for (const [place, xhr] of previewsUnderWay) if (!place.isConnected) xhr.abort();
});

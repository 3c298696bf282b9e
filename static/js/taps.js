// Sends the board's requests one at a time, in the order of the taps, and each tap once.
const FIRST_REFUSAL = 400;
const FORGET_MS = 60000;
const queue = [];
// The last post, if its answer was lost. Tapping its control again sends it with the same key.
let unanswered = null;
// The post that the question on show is about.
let asked = null;

const freshKey = () => crypto.getRandomValues(new Uint32Array(3)).join("");

// Resolves once the tap has been answered, or given up.
function send(tap) {
  return new Promise((done) => {
    if (tap.control && !tap.repeats && queue.at(-1)?.control === tap.control) return done();
    const retries = tap.verb === "post" && unanswered?.control === tap.control && tap.control;
    queue.push({ ...(retries ? unanswered : tap), isRetry: retries, done });
    if (tap.verb === "post") unanswered = null;
    if (queue.length === 1) work();
  });
}

// The status of the answer, or 0 for none.
async function request({ verb, path, values, target, swap = "morph" }) {
  const source = document.getElementById("board");
  let xhr;
  const note = ({ detail }) => detail.elt === source && (xhr = detail.xhr);
  source.addEventListener("htmx:beforeSend", note);
  await htmx.ajax(verb, path, { source, target, swap, values }).catch(() => {});
  source.removeEventListener("htmx:beforeSend", note);
  return xhr?.status ?? 0;
}

const isLost = (status) => !status || status >= 500;

const revision = () => Number(document.getElementById("board").dataset.seen);
const isThroughHistory = (tap) => Boolean(tap?.button?.closest(".steps.back"));

// A press of Undo or Redo that waited behind another tap is for the entry that its button names now.
// Returns whether there is such an entry.
function aimAfresh(tap) {
  const { id } = tap.button;
  const button = document.getElementById(id);
  if (button.disabled) showFailure(`There is nothing more to ${id}.`);
  else tap.path = button.getAttribute("hx-post");
  return !button.disabled;
}

async function work() {
  // Once somebody else has acted too, a waiting Undo keeps its old entry, and is refused.
  let isAlone = true;
  while (queue.length) {
    const tap = queue[0];
    const before = revision();
    tap.button?.classList.add("sending");
    let status = await request(tap);
    // Later taps must not overtake it, and a repeat counts only once.
    if (isLost(status) && queue.length > 1) status = await request(tap);
    tap.button?.classList.remove("sending");
    if (isLost(status) && tap.verb === "post") unanswered = tap;
    if (tap.verb === "post") asked = document.getElementById("question") && tap;
    let isHeldUp = isLost(status) || status >= FIRST_REFUSAL;
    // A retry may have been carried out before, so a change may not be its own.
    const ownChanges = tap.verb === "post" && !tap.isRetry ? 1 : 0;
    isAlone &&= revision() <= before + ownChanges;
    if (!isHeldUp && isAlone && isThroughHistory(queue[1])) isHeldUp = !aimAfresh(queue[1]);
    const [, ...dropped] = queue.splice(0, isHeldUp ? queue.length : 1);
    const unsent = dropped.filter(({ verb }) => verb === "post").length;
    if (unsent) noteUnsent(unsent);
    for (const { done } of [tap, ...dropped]) done();
  }
}

// Tools take turns in one place on the page, so each is known by its token.
const nameOf = (element) => element.dataset.token ?? element.id;

function valuesOf(formData) {
  const ownNames = [...formData.keys()].filter((name) => !document.querySelector(`#view [name="${CSS.escape(name)}"]`));
  return Object.fromEntries(ownNames.map((name) => [name, formData.getAll(name)]));
}

document.addEventListener("htmx:configRequest", (event) => {
  const { elt, verb, path, formData, target, triggeringEvent } = event.detail;
  if (elt.id === "board" || !["board", "panel"].includes(target.id)) return;
  event.preventDefault();
  const button = triggeringEvent?.submitter ?? elt;
  // The board's buttons share one key, which is renewed only by an answer.
  if (elt.form?.id === "commands") formData.set("key", freshKey());
  const rolls = [...elt.querySelectorAll(".roll")].map(({ id }) => id);
  // Undo stays the same control while the entry in its address changes.
  const control = elt.id === "question" && asked ? asked.control : `${nameOf(elt) || path} ${button.value ?? ""} ${rolls}`;
  send({
    verb,
    path,
    button,
    repeats: elt.matches("[data-repeats], #step-rest"),
    control: verb === "post" ? control : null,
    values: valuesOf(formData),
    target: `#${target.id}`,
    swap: elt.closest("[hx-swap]").getAttribute("hx-swap"),
  });
});

// A form that has been changed since is a new action.
document.addEventListener("input", ({ target: { form } }) => {
  const isItsOwn = (tap) => form && tap?.control?.startsWith(`${nameOf(form)} `);
  if (isItsOwn(asked)) document.getElementById("question")?.remove();
  if (!isItsOwn(unanswered)) return;
  unanswered = null;
  // What it first showed may have been saved over by the post whose answer was lost.
  if (form.elements.shown) form.elements.shown.value = "";
});

// Once the board has shown how things stand for a while, a tap is meant as a new one.
document.addEventListener("board:changed", () => {
  const lost = unanswered;
  if (lost) setTimeout(() => unanswered === lost && (unanswered = null), FORGET_MS);
});

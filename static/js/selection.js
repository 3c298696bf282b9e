// The party's rows as the "who" of the tools, and the one box that ticks a whole crowd.
const partyBoxes = (within = document.getElementById("party")) => [...within.querySelectorAll("[name=who]")];
const membersOf = (box) => [...box.closest("[data-crowd]").querySelectorAll("[type=checkbox][name]:enabled")];
const ticksKey = () => `ticks-${document.getElementById("board").dataset.campaign}`;
const tickedIds = () => partyBoxes().filter((box) => box.checked && !box.disabled).map((box) => box.value);

function namesOfTicked() {
  const names = [];
  for (const row of document.querySelectorAll("#party > .row")) {
    const able = partyBoxes(row).filter((box) => !box.disabled);
    const ticked = able.filter((box) => box.checked);
    if (ticked.length === 1) names.push(ticked[0].getAttribute("aria-label"));
    else if (ticked.length) names.push(row.getAttribute("aria-label").replace(/\d+$/, ticked.length));
  }
  return names;
}

function showSelection() {
  for (const box of document.querySelectorAll("[data-ticks=crowd]")) {
    const members = membersOf(box);
    const ticked = members.filter((member) => member.checked).length;
    box.checked = ticked > 0 && ticked === members.length;
    box.indeterminate = ticked > 0 && ticked < members.length;
  }
  const [line, names] = [document.querySelector("p.picked"), namesOfTicked()];
  if (line) {
    const count = tickedIds().length;
    line.textContent = names.length ? `For ${count > 2 ? `${count}: ` : ""}${names.join(", ")}` : "Nobody is ticked in the party.";
    line.classList.toggle("nobody", !names.length);
  }
  document.dispatchEvent(new Event("selection:shown"));
}

function pickOnly(ids) {
  const boxes = partyBoxes();
  for (const box of boxes) box.checked = ids.includes(box.value);
  boxes[0]?.dispatchEvent(new Event("input", { bubbles: true }));
  // The number is typed next, so the tap must not take the focus from its box.
  const first = document.querySelector("#party-tool [data-first]");
  if (first && !first.value) first.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-ticks]");
  if (!button) return;
  // An NPC who was met at a place does not go along with the party.
  const all = () => partyBoxes().filter((box) => !box.hasAttribute("data-local"));
  const scopes = { all, none: () => [], only: () => partyBoxes(button.closest(".row")) };
  pickOnly(scopes[button.dataset.ticks]().map((box) => box.value));
});

// A link that opens a tool for certain characters.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-picks]");
  if (link) pickOnly(link.dataset.picks.split(" "));
});

document.addEventListener("input", ({ target }) => {
  if (target.type !== "checkbox") return;
  if (target.dataset.ticks === "crowd") for (const member of membersOf(target)) member.checked = target.checked;
  showSelection();
  if (!target.closest("#party")) return;
  // It is kept for this tab, so that it outlasts a reload or a change of map.
  sessionStorage.setItem(ticksKey(), JSON.stringify(Object.fromEntries(partyBoxes().map((box) => [box.value, box.checked]))));
});

const keptTicks = JSON.parse(sessionStorage.getItem(ticksKey()) ?? "{}");
for (const box of partyBoxes()) box.checked = keptTicks[box.value] ?? box.checked;
showSelection();
document.addEventListener("htmx:afterSettle", showSelection);
document.addEventListener("board:changed", showSelection);

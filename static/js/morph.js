// Merges the server's HTML into the page without disturbing what someone is doing in it.
const TYPED = new Set(["value", "checked", "selected"]);

function belongsToUser(attribute, element) {
  if (attribute === "open") return true;
  return TYPED.has(attribute) && element.matches("input:not([type=hidden], [readonly]), textarea, option");
}

// A menu takes its new options whole and keeps its choice, even one that is no longer among them.
function refill(old, fresh) {
  const outline = (menu) => JSON.stringify([...menu.options].map(({ value, text, parentElement }) => [value, text, parentElement.label]));
  for (const option of fresh.options) option.defaultSelected = option.value === old.value;
  const [chosen] = old.selectedOptions;
  if (chosen && ![...fresh.options].some(({ value }) => value === chosen.value)) fresh.append(new Option("No longer on offer", chosen.value, true));
  if (outline(old) !== outline(fresh)) old.innerHTML = fresh.innerHTML;
}

// The server overrules the user: a fold that holds an error opens, and boxes take its ticks.
function insist(old, fresh) {
  if (old.matches("details")) old.open = true;
  else for (const box of old.querySelectorAll("[type=checkbox]")) box.checked = Boolean(fresh.querySelector(`[id="${box.id}"][checked]`));
}

const callbacks = {
  beforeAttributeUpdated: (attribute, element) => !belongsToUser(attribute, element),
  beforeNodeMorphed(old, fresh) {
    if (fresh.hasAttribute?.("data-insist")) insist(old, fresh);
    if (old.matches?.("select") && old.name === fresh.name) refill(old, fresh);
    // Idiomorph builds a new fold from an empty one, if it holds anything that the page has already.
    if (old.matches?.("details:empty")) old.open = fresh.open;
    // What was fetched into a fold stands for as long as its id does.
    if (old.hasAttribute?.("data-fetched") && old.id === fresh.id) return false;
    return !fresh.hasAttribute?.("data-keep");
  },
};

// A form with a new token starts afresh, even where its fields have the ids of the old one's.
function merge(target, fragment) {
  const [old, fresh] = [target, fragment].map((root) => root.querySelector("form.tool"));
  if (old && fresh && old.dataset.token !== fresh.dataset.token) old.remove();
  return Idiomorph.morph(target, fragment.children, { callbacks });
}

htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap: (style, target, fragment) => style === "morph" && merge(target, fragment),
});

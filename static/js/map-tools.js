// The GM's hands on the map. It only fills in the forms of the panel, and draws their previews.
import { showArrow } from "./map-arrows.js";
import { addModes, boardUrl, followTool, isDrawing, isEditing, openTool } from "./map-editing.js";
import { addSlider, fitSlider } from "./map-later.js";
import { addPoint, centred, drawDraft, fill, number, pairs, pointsIn, written } from "./map-picking.js";
import { pinMarker, reachCircle } from "./map-places.js";
import "./map-room.js";
import { draw, element, toLatLng, toLength, view } from "./map.js";

let overlay;
let draft = null;

const picker = () => document.querySelector("#panel [data-pick]:not([data-pick=''])");
const isPicking = (input) => !["shape", "arrow"].includes(input.dataset.pick);
const tickedTokens = () => view.tokens.filter(({ ids }) => ids.some((id) => tickedIds().includes(id)));

function command(slug, values) {
  const commands = Object.fromEntries(new FormData(document.getElementById("commands")));
  return send({ verb: "post", path: `${boardUrl()}do/${slug}/`, target: "#board", values: { ...commands, ...values } });
}

// Whether a tap on a token or a door is meant for the open tool.
function wantsSpot() {
  const input = picker();
  if (!input || !isPicking(input)) return false;
  return input.dataset.pick !== "path" || Boolean(input.value) || "snaps" in input.dataset;
}

function pick({ latlng, isExact }) {
  const input = picker();
  if (!input || isDrawing()) return;
  if (input.dataset.pick === "shape") {
    // With a radius typed, one tap places the circle.
    if (isEditing() && !input.value && typedLength(input.form.elements.radius)) fill(input, written(latlng));
    return;
  }
  if (isPicking(input)) addPoint(input, latlng, isExact, tickedTokens()[0]?.at);
  const { reach, name } = input.form.elements;
  if (reach && !name.value) name.focus({ preventScroll: true });
}

// In feet, or 0 if it cannot be drawn. The server reads more spellings, and has the last word.
function typedLength(box) {
  const [, amount, word] = box.value.toLowerCase().match(/^\s*([\d,]*\.?\d+)\s*(\D*?)\.?\s*$/) ?? [];
  return Number(amount?.replaceAll(",", "")) * view.frame.units[word || box.dataset.unit] || 0;
}

function copyShape(layer, input, { keepRadius }) {
  const round = layer instanceof L.Circle;
  const { radius } = input.form.elements;
  input.value = (round ? [layer.getLatLng()] : layer.getLatLngs()[0]).map(written).join(" ");
  if (!round) radius.value = "";
  else if (!keepRadius) radius.value = `${number(layer.getRadius() / toLength(1))} ${view.frame.unit}`;
}

// The zone in the open form is outlined. Under Edit map it gets handles, and moving them rewrites the form.
function showDraft(afresh = false) {
  const input = picker()?.dataset.pick === "shape" ? picker() : null;
  const hasHandles = isEditing() && Boolean(view.map.pm);
  if (!afresh && draft?.input === input && draft.map === view.map && draft.hasHandles === hasHandles) return;
  draft?.layer.pm?.disable();
  draft?.layer.remove();
  draft = null;
  const feet = input ? pointsIn(input) : [];
  if (!feet.length) return;
  const [points, options] = [feet.map(toLatLng), { className: "shape draft" }];
  let radius = toLength(typedLength(input.form.elements.radius)) || 1;
  const layer = points.length === 1 ? L.circle(points[0], { ...options, radius }) : L.polygon(points, options);
  layer.addTo(view.map).on("pm:edit", () => {
    // Moving a circle leaves its radius as it was typed.
    const keepRadius = Math.abs(layer.getRadius?.() / radius - 1) < 1e-3;
    radius = layer.getRadius?.();
    if (!keepRadius) delete input.form.elements.radius.dataset.typed;
    copyShape(layer, input, { keepRadius });
  });
  if (hasHandles) layer.pm.enable({ snappable: false, allowSelfIntersection: true });
  draft = { input, layer, map: view.map, hasHandles };
}

// Handles answer only to a pointer. The form's boxes do the same work from a keyboard.
function hideHandleFromKeys({ layer }) {
  const handle = layer.getElement?.();
  if (!handle?.matches(".marker-icon")) return;
  handle.removeAttribute("role");
  handle.removeAttribute("tabindex");
}

async function drawn({ layer, shape }) {
  // A new zone's form that has no shape yet keeps what was typed in it.
  const isWaiting = picker()?.dataset.pick === "shape" && !picker().value && !picker().form.elements.zone?.value;
  if (!isWaiting) await openTool(shape === "Crater" ? "zone/?kind=crater" : "zone/");
  layer.remove();
  const { kind, name, radius } = picker().form.elements;
  if (shape === "Crater") kind.value = "crater";
  copyShape(layer, picker(), { keepRadius: "typed" in radius.dataset && radius.value });
  showDraft(true);
  name.focus({ preventScroll: true });
}

function showPicked() {
  const ticked = tickedIds();
  for (const token of document.querySelectorAll(".token")) {
    token.classList.toggle("picked", token.dataset.ids.split(" ").some((id) => ticked.includes(id)));
  }
}

// A token picks its character or opens its monster, unless the open tool is waiting for a spot or has a path under way.
function tapToken(pin, ids, opens) {
  if (wantsSpot()) pick({ latlng: pin.getLatLng(), isExact: true });
  else if (opens) openTool(opens);
  else if (partyBoxes().some((box) => !box.disabled && ids.includes(box.value))) pickOnly(ids);
}

function doorMenu({ name, state }, tap) {
  const menu = element("div", "door-menu");
  const isWindow = state === "window";
  menu.append(element("b", "", isWindow ? `${name} lets radiation through, but not walkers` : `${name} is ${state}`));
  const verbs = isWindow ? {} : { open: "Open", closed: state === "locked" ? "Unlock" : "Close", locked: "Lock" };
  const offer = (label, act, className = "") => {
    const button = Object.assign(element("button", className, label), { type: "button" });
    button.addEventListener("click", () => {
      view.map.closePopup();
      act();
    });
    menu.append(button);
  };
  // The tap may have been meant as the first point of a path.
  if (picker()?.dataset.pick === "path") offer("Go here", () => pick(tap), "whole-row");
  for (const [next, verb] of Object.entries(verbs).filter(([next]) => next !== state)) {
    offer(verb, () => command("door", { key: freshKey(), door: name, state: next }));
  }
  const kind = isWindow ? "door" : "window";
  offer(`Make it a ${kind}`, () => command("door-kind", { key: freshKey(), door: name, kind }), "whole-row");
  return menu;
}

view.onDoor = (line, door) => {
  line.getElement().dataset.door = door.name;
  line.on("click", (event) => {
    if (wantsSpot()) pick(event);
    else view.map.openPopup(doorMenu(door, event), line.getCenter(), { closeButton: false, autoPanPaddingTopLeft: [5, 55] });
  });
};

function areTickedAt({ at: [x, y], reach }) {
  const ticked = tickedTokens();
  return ticked.length > 0 && ticked.every(({ at }) => Math.hypot(at[0] - x, at[1] - y) <= reach);
}

// A pin opens its place, unless a tool wants the tap: as a goal, as the spot for tokens, or just where it fell.
function tapPlace(pin, place, { originalEvent }) {
  const input = picker();
  const { goal } = input?.form.elements ?? {};
  const isPointless = goal && (goal.value === place.id || (!input.value && areTickedAt(place)));
  if (!input || !isPicking(input) || isPointless) openTool(isEditing() ? place.edits : place.opens);
  else if (goal) fill(goal, place.id);
  else pick({ latlng: input.form.id === "party-tool" ? pin.getLatLng() : view.map.mouseEventToLatLng(originalEvent), isExact: true });
}

view.onPlace = (pin, place) => {
  // The players' map may be standing in for the GM's.
  if (!place.opens) return pin.on("click", () => fill(picker().form.elements.goal, place.id));
  pin.bindTooltip(element("span", "", place.name), { sticky: true });
  pin.on("click", (event) => tapPlace(pin, place, event));
  pin.on("dragstart", () => (view.dragging = true));
  pin.on("dragend", async () => {
    const at = centred(pin.getLatLng());
    if (picker()?.form.elements.reach && picker().form.elements.place?.value === place.id) fill(picker(), at);
    else await command("move-pin", { place: place.id, at });
    view.dragging = false;
    draw(true);
  });
  pin.isPlace = true;
};

// Pins move only under Edit map.
function freePins() {
  view.map.eachLayer((layer) => layer.isPlace && layer.dragging[isEditing() ? "enable" : "disable"]());
}

function markedText(input) {
  const count = pairs(input).length;
  if (!count) return input.dataset.pick === "point" && input.form.elements.reach ? "Tap the map" : "Nothing marked";
  return input.dataset.pick === "point" ? "Marked on the map" : `${count} point${count > 1 ? "s" : ""} marked`;
}

// A box of points gives way to their count, unless it holds something typed that cannot be read.
function showMarked() {
  const input = picker();
  const isPicked = Boolean(input) && isPicking(input);
  view.map.getContainer().classList.toggle("picking", isPicked);
  view.map.getContainer().classList.toggle("tracing", wantsSpot() && input.dataset.pick !== "point");
  if (!isPicked) return;
  if (pointsIn(input).length === pairs(input).length) input.parentElement.dataset.marked = markedText(input);
  else delete input.parentElement.dataset.marked;
}

function showPreview() {
  overlay.clearLayers();
  for (const shape of [...document.querySelectorAll("#panel [data-shapes]")].flatMap(({ dataset }) => JSON.parse(dataset.shapes))) {
    drawDraft(overlay, shape);
  }
  // A place's form has no preview from the server, since its text could be too long for an address.
  const reach = picker()?.form.elements.reach;
  for (const at of reach && picker().form.elements.shelter ? pointsIn(picker()).map(toLatLng) : []) {
    reachCircle(at, toLength(typedLength(reach)), "draft").addTo(overlay);
    pinMarker(at, { name: "", state: "draft" }, element).addTo(overlay);
  }
}

view.onBuilt = () => {
  const { map } = view;
  overlay = L.layerGroup().addTo(map);
  addModes(map);
  addSlider(map);
  map.on("click", pick).on("pm:create", drawn).on("layeradd", hideHandleFromKeys).on("zoomend", showArrow);
  // Tokens let taps through while a shape is being drawn.
  map.on("pm:globaldrawmodetoggled", ({ enabled }) => map.getContainer().classList.toggle("drawing", enabled));
};

view.onShape = (layer, { opens }) => {
  layer.on("click", () => {
    if (opens && !picker() && !isDrawing()) openTool(opens);
  });
};

view.onToken = (pin, tokens) => {
  const ids = tokens.flatMap((token) => token.ids);
  if (ids.length) pin.dragging.enable();
  pin.on("click", ({ originalEvent }) => {
    // Those who wait stand where the party means to go, so a path is tapped out through them.
    const isInTheWay = picker()?.dataset.pick === "path" && tokens.every(({ waiting }) => waiting);
    if (isInTheWay) pick({ latlng: view.map.mouseEventToLatLng(originalEvent) });
    else tapToken(pin, ids, tokens.length === 1 && tokens[0].opens);
  });
  pin.on("dragstart", () => (view.dragging = true));
  pin.on("dragend", async () => {
    // A token that shares a spot is drawn beside it, and belongs where the GM sees it land.
    const landed = view.map.layerPointToLatLng(view.map.latLngToLayerPoint(pin.getLatLng()).add(pin.shift));
    await command("drag", { who: ids, at: centred(landed) });
    view.dragging = false;
    draw(true);
  });
};

view.beforeArranging = fitSlider;

view.onChange = () => {
  followTool();
  showMarked();
  showPreview();
  showDraft();
  showArrow();
  showPicked();
  freePins();
};

document.addEventListener("input", ({ target }) => {
  if (!view.map) return;
  showMarked();
  showArrow();
  if (target.form?.elements.shelter) showPreview();
  if (!target.matches("#panel :is([name=radius], [data-pick=shape])")) return;
  target.dataset.typed = "";
  showDraft(true);
});

document.addEventListener("selection:shown", showPicked);

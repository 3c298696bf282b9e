// Fills a form's box of points from taps on the map, for the GM and for players alike.
import { canStandFor, centreOf } from "./map-hexes.js";
import { snapped } from "./map-walls.js";
import { isOn, shapeLayer, toFeet, toLatLng, view } from "./map.js";

export const number = (feet) => Number((feet / view.frame.feet).toFixed(view.frame.feet > 100 ? 3 : 1));
export const written = (latLng) => toFeet(latLng).map(number).join(",");
const writtenFinely = (feet) => feet.map((n) => Number((n / view.frame.feet).toFixed(view.frame.feet > 100 ? 4 : 2))).join(",");
export const pairs = (input) => input.value.split(/\s+/).filter(Boolean);

// In feet. There are none if any of them cannot be read.
export function pointsIn(input) {
  const feet = pairs(input).map((pair) => pair.split(",").map((n) => n * view.frame.feet));
  return feet.every((point) => point.length === 2 && point.every(Number.isFinite)) ? feet : [];
}

// The point of the place that the box's form goes on to, if one is chosen.
export function goalOf(input) {
  return (view.drawing.places ?? []).filter(({ id }) => id === input.form.elements.goal?.value).map(({ at }) => at);
}

export function fill(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

const pixelsAFoot = () => view.map.project(toLatLng([1, 0])).x - view.map.project(toLatLng([0, 0])).x;

// A wall's points are written finely, since the least gap lets a source through.
function snappedText(input, latLng) {
  return writtenFinely(snapped(toFeet(latLng), view.drawing, pointsIn(input), view.frame.hexes ? 0 : view.frame.grid, pixelsAFoot()));
}

// As the centre of its hex, if Snap is on. Whoever has zoomed in until a hex outgrows the view wants a spot within it.
// So does whoever taps the hex that they set out `from`.
export function centred(latLng, from) {
  const { hexes, grid } = view.frame;
  const { x, y } = view.map.getSize();
  if (!hexes || !isOn("Snap") || grid * pixelsAFoot() > Math.min(x, y)) return written(latLng);
  const centre = centreOf(view.frame, toFeet(latLng));
  const goesNowhere = from && Math.hypot(from[0] - centre[0], from[1] - centre[1]) < grid / 100;
  return !goesNowhere && canStandFor(centre, toFeet(latLng), view.drawing) ? writtenFinely(centre) : written(latLng);
}

// A tap on a token or a pin is exact, and so is one that measures the picture or erases a wall.
export function addPoint(input, latLng, isExact, walkersAt) {
  const from = input.dataset.pick === "path" && !input.value && walkersAt;
  const write = isExact || input.dataset.pick === "pair" || "snaps" in input.dataset ? written : centred;
  const snaps = "snaps" in input.dataset && input.form.elements.mode.value !== "erase";
  const kept = { path: pairs(input), pair: pairs(input).length === 1 ? pairs(input) : [], point: [] };
  fill(input, [...kept[input.dataset.pick], snaps ? snappedText(input, latLng) : write(latLng, from)].join(" "));
}

export function drawDraft(group, shape) {
  shapeLayer(shape).addTo(group);
  for (const stop of shape.style === "path" ? shape.line : []) {
    L.circleMarker(toLatLng(stop), { radius: 4, className: "shape stop", interactive: false, pmIgnore: true }).addTo(group);
  }
}

document.addEventListener("click", ({ target }) => {
  const input = target.closest("[data-unpick]")?.form.querySelector("[data-pick]");
  if (!input) return;
  // A place that was chosen by name is the last point.
  const { goal } = input.form.elements;
  if (goal?.value) fill(goal, "");
  else fill(input, pairs(input).slice(0, -1).join(" "));
});

document.addEventListener("toggle", ({ target }) => {
  if (!target.matches(".plan")) return;
  view.map.closePopup();
  const goal = target.querySelector("[name=goal]");
  if (goal && !target.open) goal.value = "";
}, true);

// Fills a form's box of points from taps on the map, for the GM and for players alike.
import { shapeLayer, toFeet, toLatLng, view } from "./map.js";

export const number = (feet) => Number((feet / view.frame.feet).toFixed(view.frame.feet > 100 ? 3 : 1));
export const written = (latLng) => toFeet(latLng).map(number).join(",");
export const pairs = (input) => input.value.split(/\s+/).filter(Boolean);

// In feet. There are none if any of them cannot be read.
export function pointsIn(input) {
  const feet = pairs(input).map((pair) => pair.split(",").map((n) => n * view.frame.feet));
  return feet.every((point) => point.length === 2 && point.every(Number.isFinite)) ? feet : [];
}

export function fill(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

export function addPoint(input, latLng) {
  const kept = { path: pairs(input), pair: pairs(input).length === 1 ? pairs(input) : [], point: [] };
  fill(input, [...kept[input.dataset.pick], written(latLng)].join(" "));
}

export function drawDraft(group, shape) {
  shapeLayer(shape).addTo(group);
  for (const stop of shape.style === "path" ? shape.line : []) {
    L.circleMarker(toLatLng(stop), { radius: 4, className: "shape stop", interactive: false, pmIgnore: true }).addTo(group);
  }
}

document.addEventListener("click", ({ target }) => {
  const input = target.closest("[data-unpick]")?.form.querySelector("[data-pick]");
  if (input) fill(input, pairs(input).slice(0, -1).join(" "));
});

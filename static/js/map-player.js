// A player's map: it opens on the party and follows them, and a route is tapped out on it.
import { addPoint, drawDraft, fill, pointsIn } from "./map-picking.js";
import { toLatLng, view } from "./map.js";

const MARGIN_PX = 70;
let overlay;
let followed;

const picker = () => document.querySelector(".plan[open] [data-pick]");
const ownSpot = () => (view.tokens.find((token) => token.own) ?? view.tokens[0])?.at;

function pick({ latlng }) {
  if (picker()) addPoint(picker(), latlng);
}

function showRoute() {
  if (!view.map) return;
  overlay.clearLayers();
  view.map.getContainer().classList.toggle("picking", Boolean(picker()));
  if (picker()) drawDraft(overlay, { line: [ownSpot(), ...pointsIn(picker())], style: "path" });
}

// The map covers the screen, with the party as near its middle as its edges allow.
view.frameMap = (map, bounds) => {
  map.setView(ownSpot() ? toLatLng(ownSpot()) : bounds.getCenter(), map.getBoundsZoom(bounds, true), { animate: false });
  map.panInsideBounds(bounds, { animate: false });
  if (ownSpot()) map.panInside(toLatLng(ownSpot()), { padding: [MARGIN_PX, MARGIN_PX], animate: false });
};

// A finger is about to tap out a route, so the map must not move under it.
view.isHeld = () => Boolean(picker());

view.onBuilt = () => {
  overlay = L.layerGroup().addTo(view.map);
  followed = String(ownSpot());
  view.map.on("click", pick);
};

view.onToken = (pin) => pin.on("click", () => pick({ latlng: pin.getLatLng() }));

view.onChange = () => {
  if (ownSpot() && String(ownSpot()) !== followed) {
    followed = String(ownSpot());
    view.map.panTo(toLatLng(ownSpot()), { animate: !matchMedia("(prefers-reduced-motion)").matches });
    htmx.trigger(document.body, "route:moved");
  }
  showRoute();
};

document.addEventListener("input", showRoute);
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".plan:not([open])")) fill(target.querySelector("[data-pick]"), "");
  showRoute();
}, true);

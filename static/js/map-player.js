// A player's map: it opens on the party and follows them, and a route is tapped out on it.
import { addPoint, drawDraft, fill, goalOf, pointsIn } from "./map-picking.js";
import { toLatLng, view } from "./map.js";

const MARGIN_PX = 70;
let overlay;
let followed;
let mapBounds;

const picker = () => document.querySelector(".plan[open] [data-pick]");
const ownSpot = () => (view.tokens.find((token) => token.own) ?? view.tokens[0])?.at;

function pick({ latlng, isExact }) {
  if (picker()) addPoint(picker(), latlng, isExact, ownSpot());
}

function showRoute() {
  if (!view.map) return;
  overlay.clearLayers();
  for (const name of ["picking", "tracing"]) view.map.getContainer().classList.toggle(name, Boolean(picker()));
  if (picker()) drawDraft(overlay, { line: [ownSpot(), ...pointsIn(picker()), ...goalOf(picker())], style: "path" });
}

// As near the middle as the map's edges allow.
function centreOnParty(map, zoom) {
  const spot = ownSpot() ? toLatLng(ownSpot()) : mapBounds.getCenter();
  map.setView(spot, zoom, { animate: false }).panInsideBounds(mapBounds, { animate: false });
  map.panInside(spot, { padding: [MARGIN_PX, MARGIN_PX], animate: false });
}

view.frameMap = (map, bounds) => {
  mapBounds = bounds;
  centreOnParty(map, map.getBoundsZoom(bounds, true));
};

// A finger is about to tap out a route, so the map must not move under it.
view.isHeld = () => Boolean(picker());

view.onBuilt = () => {
  overlay = L.layerGroup().addTo(view.map);
  // An estimate may be left over from another map.
  if (followed) htmx.trigger(document.body, "route:moved");
  followed = String(ownSpot());
  view.map.on("click", pick);
};

view.onToken = (pin) => pin.on("click", () => pick({ latlng: pin.getLatLng(), isExact: true }));

view.onChange = () => {
  if (ownSpot() && String(ownSpot()) !== followed) {
    followed = String(ownSpot());
    if (!view.isHeld()) centreOnParty(view.map, view.map.getZoom());
    htmx.trigger(document.body, "route:moved");
  }
  showRoute();
};

document.addEventListener("input", showRoute);
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".plan:not([open])")) fill(target.querySelector("[data-pick]"), "");
  showRoute();
}, true);

// An arrow that the GM drags: the wind of a detonation or a storm, or the line of a plume.
import { isEditing } from "./map-editing.js";
import { fill, pointsIn, written } from "./map-picking.js";
import { toLatLng, view } from "./map.js";

const WIND_PX = 90;
let shown = null;

const headingOf = (from, to) => Math.round((Math.atan2(to.lng - from.lng, to.lat - from.lat) * 180) / Math.PI + 360) % 360;

function handle(at, className, title) {
  const icon = L.divIcon({ html: "<span></span>", className: `handle ${className}`, iconSize: [44, 44] });
  return L.marker(at, { icon, title, draggable: true, keyboard: false, pmIgnore: true, zIndexOffset: 1000 });
}

// Dragging its tail moves the whole of it.
function arrow(from, to, onMoved) {
  const [tail, head] = [handle(from, "tail", "Drag to move"), handle(to, "head", "Drag the wind")];
  const shaft = L.polyline([from, to], { className: "shape path", interactive: false, pmIgnore: true });
  const group = L.layerGroup([shaft, tail, head]).addTo(view.map);
  const follow = () => {
    shaft.setLatLngs([tail.getLatLng(), head.getLatLng()]);
    head.getElement().firstChild.style.rotate = `${headingOf(tail.getLatLng(), head.getLatLng())}deg`;
  };
  tail.on("drag", ({ latlng }) => head.setLatLng([to.lat + latlng.lat - from.lat, to.lng + latlng.lng - from.lng]));
  for (const end of [tail, head]) end.on("drag", follow).on("dragend", () => onMoved(tail.getLatLng(), head.getLatLng()));
  follow();
  return group;
}

function windArrow(spot, wind) {
  const from = toLatLng(pointsIn(spot).at(-1));
  const turn = ((Number(wind.value) || 0) * Math.PI) / 180;
  const to = view.map.unproject(view.map.project(from).add([WIND_PX * Math.sin(turn), -WIND_PX * Math.cos(turn)]));
  return arrow(from, to, (tail, head) => {
    wind.value = headingOf(tail, head);
    fill(spot, written(tail));
  });
}

export function showArrow() {
  const wind = document.querySelector("#panel [data-wind]");
  const input = wind?.form.elements.at ?? (isEditing() ? document.querySelector("#panel [data-pick=arrow]") : null);
  const about = input && `${input.value} ${wind?.value} ${view.map.getZoom()}`;
  if (shown?.about === about && shown?.map === view.map) return;
  shown?.group?.remove();
  shown = { about, map: view.map };
  const points = input ? pointsIn(input) : [];
  if (wind && points.length) shown.group = windArrow(input, wind);
  else if (points.length === 2) shown.group = arrow(...points.map(toLatLng), (...ends) => fill(input, ends.map(written).join(" ")));
}

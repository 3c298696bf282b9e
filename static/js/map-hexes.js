// A map's hexes: where their centres are, as in rules/space/hexes.py, and the pattern that draws them.
import { crosses } from "./map-tokens.js";

const LEAST_PX = 8;
// One tile of pointed hexes, from a centre to the next on its right and the next straight below, in halves and sixths of it.
const TILE_LINES = [[[1, 0], [1, 1]], [[0, 4], [0, 2], [1, 1], [2, 2], [2, 4], [1, 5], [0, 4]], [[1, 5], [1, 6]]];

const turned = ({ tops }, [x, y]) => (tops === "flat" ? [y, x] : [x, y]);
const tileOf = (hexes, size) => turned(hexes, [size, size * Math.sqrt(3)]);

export function centreOf({ hexes, grid }, point) {
  const tile = tileOf(hexes, grid);
  const [one, other] = [0, 0.5].map((share) => point.map((along, axis) => {
    const start = hexes.centre[axis] + share * tile[axis];
    return start + Math.round((along - start) / tile[axis]) * tile[axis];
  }));
  const away = ([x, y]) => Math.hypot(x - point[0], y - point[1]);
  return away(one) <= away(other) ? one : other;
}

const meet = (one, other) => crosses(one.map((end) => L.point(end)), other.map((end) => L.point(end)));

function holds({ centre, radius, corners }, [x, y]) {
  if (centre) return Math.hypot(centre[0] - x, centre[1] - y) <= radius;
  const edgesToTheRight = corners.filter(([x1, y1], index) => {
    const [x2, y2] = corners.at(index - 1);
    return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
  });
  return edgesToTheRight.length % 2 === 1;
}

// Whether the centre is as good as the spot: on the map, on its side of every wall, no deeper in a lake, and in the same place or shelter.
export function canStandFor(centre, spot, { frame, shapes, places = [], walls = [], doors = [] }) {
  const [x, y] = centre;
  // One on the very edge could be rounded over it.
  if (Math.min(x, y, frame.width - x, frame.height - y) < frame.grid / 100) return false;
  if ([...walls, ...doors.map(({ ends }) => ends)].some((ends) => meet([spot, centre], ends))) return false;
  const zones = (kind) => shapes.filter(({ style }) => style?.split(" ")[0] === kind);
  if (zones("wall").some((zone) => holds(zone, centre) && !holds(zone, spot))) return false;
  const havens = [...zones("shelter"), ...places.map(({ at, reach }) => ({ centre: at, radius: reach }))];
  return !havens.some((haven) => holds(haven, spot) && !holds(haven, centre));
}

function setAttributes(part, values) {
  for (const [name, value] of Object.entries(values)) part.setAttribute(name, value);
  return part;
}

// The tile is drawn afresh in pixels at each zoom, so that its lines stay fine.
export function hexLayer(map, { hexes, grid, picture }, bounds, toLatLng) {
  const className = picture ? "hexes over-picture" : "hexes";
  const layer = L.rectangle(bounds, { className, fillColor: "url(#hex-tile)", fillOpacity: 1, interactive: false, pmIgnore: true });
  const pattern = setAttributes(L.SVG.create("pattern"), { id: "hex-tile", class: className, patternUnits: "userSpaceOnUse" });
  const paths = ["casing", "edges"].map((name) => setAttributes(L.SVG.create("path"), { class: name }));
  pattern.append(...paths);
  const fit = () => {
    const size = map.project(toLatLng([grid, 0])).x;
    const [width, height] = tileOf(hexes, size);
    const { x, y } = map.project(toLatLng(hexes.centre)).subtract(map.getPixelOrigin());
    const inPixels = ([halves, sixths]) => turned(hexes, [(halves * size) / 2, (sixths * size * Math.sqrt(3)) / 6]);
    const d = size < LEAST_PX ? "" : TILE_LINES.map((line) => `M${line.map(inPixels).join(" ")}`).join("");
    setAttributes(pattern, { x, y, width, height });
    for (const path of paths) path.setAttribute("d", d);
  };
  map.on("zoomend viewreset", fit);
  fit();
  return layer.on("add", () => layer.getElement().before(pattern));
}

// The names of the zones on a map, and its legend.
const LETTER_PX = 7;
const LINE_PX = 18;
const MOST_LETTERS = 28;

function text(tag, content) {
  return Object.assign(document.createElement(tag), { textContent: content });
}

function pixelBounds(map, bounds) {
  return L.bounds(map.latLngToLayerPoint(bounds.getNorthWest()), map.latLngToLayerPoint(bounds.getSouthEast()));
}

// Its middle, unless a smaller zone is there. Failing that, just inside its top or bottom edge.
function spotsFor(box, smaller) {
  const middle = box.getCenter();
  const isTiny = box.getSize().y < 2 * LINE_PX;
  const inset = isTiny ? -LINE_PX / 2 : LINE_PX * 0.7;
  const edges = [L.point(middle.x, box.min.y + inset), L.point(middle.x, box.max.y - inset)];
  return isTiny || smaller.some((other) => other.contains(middle)) ? edges : [middle, ...edges];
}

// Just above or below a stretch of trail.
const spotsBeside = (box) => [-1.3, 1.3, -2.3, 2.3].map((lines) => box.getCenter().add([0, lines * LINE_PX]));

// Each of `zones` is its bounds, its name and whether it is a reading, smallest first. A name with
// no room is left out until the map is zoomed in. `taken` are the spots of the tokens, with their widths.
export function drawNames(map, group, zones, taken) {
  group.clearLayers();
  const around = (point, width, height) => L.bounds(point.subtract([width / 2, height / 2]), point.add([width / 2, height / 2]));
  const used = taken.map(([spot]) => around(map.latLngToLayerPoint(spot), 40, 40));
  // A reading is often just where the party stands, so it keeps clear of their whole fan.
  const fans = taken.map(([spot, size]) => around(map.latLngToLayerPoint(spot), size, size));
  const smaller = [];
  for (const [bounds, whole, isReading] of zones) {
    const name = whole.length > MOST_LETTERS && !isReading ? `${whole.slice(0, MOST_LETTERS - 1)}…` : whole;
    const box = pixelBounds(map, bounds);
    const room = (point) => around(point, name.length * LETTER_PX, LINE_PX);
    const [spots, inTheWay] = isReading ? [spotsBeside(box), [...used, ...fans]] : [spotsFor(box, smaller), used];
    const spot = spots.find((point) => !inTheWay.some((other) => other.overlaps(room(point))));
    if (!isReading) smaller.push(box);
    if (!spot) continue;
    used.push(room(spot));
    const icon = L.divIcon({ html: text("span", name), className: isReading ? "zone-name reading" : "zone-name", iconSize: [0, 0] });
    L.marker(map.layerPointToLatLng(spot), { icon, interactive: false, keyboard: false, pmIgnore: true, zIndexOffset: -1000 }).addTo(group);
  }
}

export function drawLegend(list, shapes) {
  const styles = new Map();
  for (const { legend, style } of shapes) if (legend) styles.set(legend, style.replace(" idle", ""));
  const items = [...styles].sort(([, a], [, b]) => a.localeCompare(b)).map(([legend, style]) => {
    const [swatch, square] = ["svg", "rect"].map((tag) => L.SVG.create(tag));
    swatch.setAttribute("aria-hidden", "true");
    for (const [name, value] of Object.entries({ class: `swatch ${style}`, x: 1, y: 1, width: 12, height: 12 })) square.setAttribute(name, value);
    swatch.append(square);
    const item = text("li", legend);
    item.prepend(swatch);
    return item;
  });
  list.replaceChildren(...items);
}

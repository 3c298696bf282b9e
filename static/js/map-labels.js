// The names of the zones on a map, and its legend.
const LETTER_PX = 7;
const LINE_PX = 18;
const MOST_LETTERS = 28;

function text(tag, content) {
  return Object.assign(document.createElement(tag), { textContent: content });
}

function pixelBounds(map, layer) {
  const bounds = layer.getBounds();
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

// `zones` are pairs of a layer and its name, smallest first. A name with no room is left out
// until the map is zoomed in. `taken` are the spots of the tokens.
export function drawNames(map, group, zones, taken) {
  group.clearLayers();
  const around = (point, width, height) => L.bounds(point.subtract([width / 2, height / 2]), point.add([width / 2, height / 2]));
  const used = taken.map((spot) => around(map.latLngToLayerPoint(spot), 40, 40));
  const smaller = [];
  for (const [layer, whole] of zones) {
    const name = whole.length > MOST_LETTERS ? `${whole.slice(0, MOST_LETTERS - 1)}…` : whole;
    const box = pixelBounds(map, layer);
    const room = (point) => around(point, name.length * LETTER_PX, LINE_PX);
    const spot = spotsFor(box, smaller).find((point) => !used.some((other) => other.overlaps(room(point))));
    smaller.push(box);
    if (!spot) continue;
    used.push(room(spot));
    const icon = L.divIcon({ html: text("span", name), className: "zone-name", iconSize: [0, 0] });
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

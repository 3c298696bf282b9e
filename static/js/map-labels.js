// The names of the places, zones and readings on a map, and its legend.
const REM_PX = parseFloat(getComputedStyle(document.documentElement).fontSize);
const LETTER_PX = (REM_PX * 7) / 16;
const LINE_PX = (REM_PX * 18) / 16;
const MOST_LETTERS = 28;
const PIN_PX = L.point(24, 30);

function text(tag, content) {
  return Object.assign(document.createElement(tag), { textContent: content });
}

function pixelBounds(map, bounds) {
  return L.bounds(map.latLngToLayerPoint(bounds.getNorthWest()), map.latLngToLayerPoint(bounds.getSouthEast()));
}

// Its middle, unless a smaller zone is there. Failing that, just inside its top or bottom edge, and then further along it.
function spotsFor(box, smaller, width) {
  const middle = box.getCenter();
  const isTiny = box.getSize().y < 2 * LINE_PX;
  const inset = isTiny ? -Math.max(LINE_PX / 2, LINE_PX - box.getSize().y / 2) : LINE_PX * 0.7;
  const edges = [L.point(middle.x, box.min.y + inset), L.point(middle.x, box.max.y - inset)];
  const central = isTiny || smaller.some((other) => other.contains(middle)) ? edges : [middle, ...edges];
  const shift = isTiny ? width / 3 : box.getSize().x / 5;
  const beside = isTiny ? [1, -1].map((side) => middle.add([(side * (box.getSize().x + width)) / 2, 0])) : [];
  return [...central, ...beside, ...[1, -1].flatMap((side) => central.map((spot) => spot.add([side * shift, 0])))];
}

export const around = (point, width, height) => L.bounds(point.subtract([width / 2, height / 2]), point.add([width / 2, height / 2]));

// Just below or above any tokens that stand on it.
function spotsClearOf(box, tokens) {
  const middle = box.getCenter();
  const covering = tokens.filter((token) => token.contains(middle));
  return covering.flatMap(({ min, max }) => [L.point(middle.x, max.y + LINE_PX * 0.7), L.point(middle.x, min.y - LINE_PX * 0.7)]);
}

// Across the zone's outline, which runs well under the name so that it seems to be no neighbour's.
function spotsOnOutline(corners, width) {
  const points = corners.flatMap((corner, index) => [corner, corner.add(corners.at(index - 1)).divideBy(2)]);
  return [0, width / 4, -width / 4].flatMap((shift) => points.map((point) => point.add([shift, 0])));
}

// Just above or below a stretch of trail, with the name's middle or one of its ends beside it.
function spotsBeside(box, width) {
  const shifts = [0, -width / 2, width / 2];
  return [-1.4, 1.4, -1.8, 1.8].flatMap((lines) => shifts.map((shift) => box.getCenter().add([shift, lines * LINE_PX])));
}

export const pinBoxes = (map, pins) => pins.map(({ at, lift }) => around(map.latLngToLayerPoint(at).subtract([0, lift + PIN_PX.y / 2]), PIN_PX.x, PIN_PX.y));

// Under its point, or else over or beside its head. The second of a pair is clear of a token on the point.
function spotsRoundPin(point, lift, width) {
  const sides = [14, 22].flatMap((gap) => [1, -1].map((side) => [side * (width / 2 + gap), -lift - PIN_PX.y * 0.6]));
  return [[0, LINE_PX * 0.6], [0, 21 + LINE_PX / 2], [0, -lift - PIN_PX.y - LINE_PX * 0.6], ...sides].map((shift) => point.add(shift));
}

const shortened = (name) => (name.length > MOST_LETTERS ? `${name.slice(0, MOST_LETTERS - 1)}…` : name);

// Each of `zones` and the trail's `named` has bounds and a name, and a zone has its outline too. One that is not yet known has an empty name.
// `standing` are the boxes of the spots where tokens stand, and `blocks` those of the tokens beside them.
// A name with no room is left out until the map is zoomed in.
export function placeNames(map, { zones, pins, trail }, standing, blocks) {
  const used = [...standing, ...blocks, ...pinBoxes(map, pins)];
  const placed = [];
  const place = (name, className, choices, isClear = () => true) => {
    const rooms = choices.map((point) => around(point, name.length * LETTER_PX, LINE_PX));
    const room = rooms.find((choice) => !used.some((other) => other.overlaps(choice)) && isClear(choice));
    if (!room) return false;
    used.push(room);
    placed.push({ name, className, room });
    return true;
  };
  const inView = pixelBounds(map, map.getBounds());
  // A place's name keeps off the small zones if it can, since it would hide one and seem to be its name.
  const small = zones.map(([bounds]) => pixelBounds(map, bounds)).filter((box) => box.getSize().y < 2 * LINE_PX);
  for (const { at, name: whole, state, lift } of pins) {
    const name = shortened(whole);
    const point = map.latLngToLayerPoint(at);
    const choices = spotsRoundPin(point, lift, name.length * LETTER_PX);
    const isGood = (spot) => {
      const room = around(spot, name.length * LETTER_PX, LINE_PX);
      return inView.contains(room) && !small.some((box) => !box.contains(point) && box.overlaps(room));
    };
    place(name, `zone-name of-place ${state}`, [...choices.filter(isGood), ...choices]);
  }
  const smaller = [];
  const crowded = [];
  for (const [bounds, whole, outline] of zones) {
    const box = pixelBounds(map, bounds);
    const clear = spotsClearOf(box, [...standing, ...blocks, ...pinBoxes(map, pins)]);
    const choices = standing.some((spot) => spot.contains(box)) ? clear : [...spotsFor(box, smaller, shortened(whole).length * LETTER_PX), ...clear];
    if (whole && !place(shortened(whole), "zone-name", choices)) crowded.push([shortened(whole), outline]);
    smaller.push(box);
  }
  // These go last, so that they take no other zone's spot.
  for (const [name, outline] of crowded) {
    const corners = outline.map((corner) => map.latLngToLayerPoint(corner));
    const isClear = (room) => inView.contains(room) && !small.some((box) => box.overlaps(room));
    place(name, "zone-name", spotsOnOutline(corners, name.length * LETTER_PX), isClear);
  }
  const lines = trail.lines.map((ends) => ends.map((end) => map.latLngToLayerPoint(end)));
  const isClear = (room) => inView.contains(room) && !lines.some(([start, end]) => L.LineUtil.clipSegment(start, end, room.pad(0.05)));
  for (const [bounds, name] of trail.named) {
    const box = pixelBounds(map, bounds);
    const width = name.length * LETTER_PX;
    // The same words twice, side by side, would only hide more of the map.
    const isSaid = placed.some((other) => other.name === name && other.room.getCenter().distanceTo(box.getCenter()) < width);
    if (!isSaid) place(name, "zone-name reading", spotsBeside(box, width), isClear);
  }
  return placed;
}

export function drawNames(map, group, placed) {
  group.clearLayers();
  for (const { name, className, room } of placed) {
    const icon = L.divIcon({ html: text("span", name), className, iconSize: [0, 0] });
    L.marker(map.layerPointToLatLng(room.getCenter()), { icon, interactive: false, keyboard: false, pmIgnore: true, zIndexOffset: -1000 }).addTo(group);
  }
}

// Quiet ground and the levels come first, mildest first, and then all that is not radiation.
function rankOf(style) {
  const tone = Number(style.match(/tone-(\d+)/)?.[1] ?? 0);
  return tone || style.startsWith("read") ? tone : Number.MAX_SAFE_INTEGER;
}

export function drawLegend(list, shapes) {
  const styles = new Map();
  for (const { legend, style } of shapes) if (legend) styles.set(legend, style.replace(/ idle.*/, ""));
  const items = [...styles].sort(([, a], [, b]) => rankOf(a) - rankOf(b) || a.localeCompare(b)).map(([legend, style]) => {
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

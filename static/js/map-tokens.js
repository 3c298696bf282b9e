// Tokens. Those who share a spot stand in a block beside it, tied to a ring, so that the place stays in view.
import { around } from "./map-labels.js";

const TOKEN_PX = matchMedia("(pointer: coarse), (max-width: 759px)").matches ? 44 : 32;
const SPOT_PX = 40;
// A picture's own lettering grows with it, and so does the room that is left for that.
const CLEAR_SHARE = 0.04;
const LEAST_CLEAR_PX = 26;
const MOST_CLEAR_PX = 56;
// The first of these that covers nothing is taken.
const SIDES = [[0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1], [1, 0], [-1, 0]];
const REACHES = [1, 1.7, 2.6];
const OUT_OF_VIEW_COST = 3;
// Beyond a wall, a party would seem to be in the next room.
const BEYOND_WALL_COST = 0.5;
// Standing this much further off than need be is as bad as being wholly covered.
const FAR_PX = 100;
const SMALLEST_SCALE = 0.5;

const span = (className, textContent = "") => Object.assign(document.createElement("span"), { className, textContent });

function initials(name) {
  const [first, ...others] = name.trim().split(/\s+/).map((word) => [...word]);
  return others.length ? first[0] + others.at(-1)[0] : first.slice(0, 2).join("");
}

function marker(at, html, className, title) {
  const icon = L.divIcon({ html, className: `token-holder ${className}`, iconSize: [TOKEN_PX, TOKEN_PX] });
  return Object.assign(L.marker(at, { icon, title, pmIgnore: true, keyboard: false }), { shift: L.point(0, 0) });
}

function tokenMarker(at, token, className, element) {
  const disc = element("span", "token", token.count > 1 ? `${[...token.name][0]}×${token.count}` : initials(token.name));
  for (const kind of ["dead", "own", "foe"]) disc.classList.toggle(kind, token[kind]);
  disc.classList.toggle("waiting", Boolean(token.waiting));
  disc.classList.toggle("crowd", token.count > 1);
  disc.dataset.ids = token.ids.join(" ");
  const name = token.waiting ? `${token.name} (offstage)` : token.name;
  return marker(at, disc, className, name).bindTooltip(element("span", "", name), { sticky: true });
}

// Returns each spot with its tokens' markers and, if they are several, the ring that drags them all.
export function drawTokens(layers, tokens, { toLatLng, element, onToken }) {
  const groups = new Map();
  for (const token of tokens) groups.set(String(token.at), [...(groups.get(String(token.at)) ?? []), token]);
  return [...groups.values()].map((group) => {
    const at = toLatLng(group[0].at);
    const isShared = group.length > 1;
    const pins = group.map((token) => tokenMarker(at, token, isShared ? "beside" : "", element).addTo(layers));
    for (const [index, pin] of pins.entries()) onToken(pin, [group[index]]);
    if (!isShared) return { at, pins };
    // It lies under the names too, so that its tie strikes none of them out.
    const ring = marker(at, span("token-ring"), "", "The whole group").setZIndexOffset(-2000).addTo(layers);
    ring.getElement().prepend(span("token-tie"));
    const inPlay = group.filter((token) => !token.waiting);
    onToken(ring, inPlay.length ? inPlay : group);
    return { at, pins, ring };
  });
}

export const spotBoxes = (map, spots) => spots.map(({ at }) => around(map.latLngToLayerPoint(at), SPOT_PX, SPOT_PX));

function overlap(one, other) {
  const shared = (axis) => Math.max(0, Math.min(one.max[axis], other.max[axis]) - Math.max(one.min[axis], other.min[axis]));
  return shared("x") * shared("y");
}

export function boxOnMap(map, part) {
  const { left, top, right, bottom } = part.getBoundingClientRect();
  return L.bounds([[left, top], [right, bottom]].map(([clientX, clientY]) => map.mouseEventToLayerPoint({ clientX, clientY })));
}

export function crosses([a, b], [c, d]) {
  const side = (from, to, point) => (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
  return side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) < 0;
}

function bestBlock(centre, size, clear, inView, obstacles, walls, fallout) {
  const blocks = REACHES.flatMap((reach) => SIDES.map(([east, south]) => {
    const across = size.x / 2 + (south ? 0 : 2 * clear * reach);
    const down = size.y / 2 + clear * reach;
    return around(centre.add([east * across, south * down]), size.x, size.y);
  }));
  // A cramped map may have room only close beside the spot.
  for (const east of [1, -1]) blocks.push(...[-1, 0, 1].map((south) => around(centre.add([east * (size.x / 2 + clear), (south * size.y) / 2]), size.x, size.y)));
  // In fallout that it has not entered, a party would seem to have set out.
  const elsewhere = fallout.filter((box) => !box.contains(centre));
  const costs = blocks.map((block) => {
    const covered = obstacles.reduce((sum, obstacle) => sum + overlap(block, obstacle), 0);
    const area = size.x * size.y;
    const beyondWall = walls.some((wall) => crosses([centre, block.getCenter()], wall)) ? area : 0;
    const inFallout = Math.max(0, ...elsewhere.map((box) => overlap(block, box)));
    const gap = Math.hypot(...["x", "y"].map((axis) => Math.max(0, block.min[axis] - centre[axis], centre[axis] - block.max[axis])));
    const far = area * (Math.max(0, gap - 2 * clear) / FAR_PX);
    const misplaced = inFallout + far + BEYOND_WALL_COST * beyondWall;
    return Math.round(covered + misplaced + OUT_OF_VIEW_COST * (area - overlap(block, inView)));
  });
  return blocks[costs.indexOf(Math.min(...costs))];
}

function fillBlock({ pins, ring }, centre, block, columns) {
  for (const [index, pin] of pins.entries()) {
    const cell = L.point(index % columns, Math.floor(index / columns)).add([0.5, 0.5]);
    pin.shift = block.min.add(cell.multiplyBy(TOKEN_PX)).subtract(centre).round();
    pin.getElement().style.margin = `${pin.shift.y - TOKEN_PX / 2}px 0 0 ${pin.shift.x - TOKEN_PX / 2}px`;
  }
  const length = ({ x, y }) => Math.hypot(x, y);
  const [nearest] = pins.map(({ shift }) => shift).sort((one, other) => length(one) - length(other));
  const { style } = ring.getElement().firstChild;
  style.width = `${length(nearest)}px`;
  style.rotate = `${Math.atan2(nearest.y, nearest.x)}rad`;
}

// Monsters and ghosts who stand closer than a token is wide are drawn smaller, so that each can be seen and tapped.
function shrinkPacks(map, spots) {
  const points = spots.map(({ at }) => map.latLngToLayerPoint(at));
  const gaps = points.map((point, index) => Math.min(...points.filter((_, other) => other !== index).map((other) => other.distanceTo(point))));
  for (const [index, { pins, ring }] of spots.entries()) {
    const holder = pins[0].getElement();
    if (ring || !holder.querySelector(".foe, .waiting")) continue;
    // Neighbours are drawn alike, or some of a pack would seem to be larger creatures.
    const nearby = gaps.filter((_, other) => points[other].distanceTo(points[index]) < 2 * TOKEN_PX);
    const scale = Math.max(SMALLEST_SCALE, Math.min(TOKEN_PX, ...nearby) / TOKEN_PX);
    holder.firstChild.style.scale = scale < 1 ? scale : "";
    holder.style.clipPath = scale < 1 ? `circle(${(scale * TOKEN_PX) / 2}px)` : "";
  }
}

// Moves each block to the side where it covers least of `wanted`, the pins, the doors and the controls. Returns the blocks' boxes.
export function arrangeTokens(map, spots, wanted, pins, mapWidthPx, walls) {
  shrinkPacks(map, spots);
  const canvas = map.getContainer();
  const clear = Math.min(Math.max(mapWidthPx * CLEAR_SHARE, LEAST_CLEAR_PX), MOST_CLEAR_PX);
  const fixtures = [...canvas.querySelectorAll(".leaflet-control, .heart")].map((part) => boxOnMap(map, part));
  const fallout = [...canvas.querySelectorAll(".shape.area:not(.idle)")].map((zone) => boxOnMap(map, zone));
  const doors = [...canvas.querySelectorAll(".door-reach")].map((door) => boxOnMap(map, door));
  const tapped = [...doors, ...pins].map((box) => around(box.getCenter(), box.getSize().x + TOKEN_PX, box.getSize().y + TOKEN_PX));
  // A token that lies under a control is as lost as one out of view.
  const covers = Array(OUT_OF_VIEW_COST).fill(fixtures).flat();
  const obstacles = [...wanted, ...covers, ...tapped, ...spotBoxes(map, spots)];
  const blocks = [];
  for (const spot of spots.filter(({ ring }) => ring)) {
    const rows = Math.ceil(Math.sqrt(spot.pins.length / 3));
    const columns = Math.ceil(spot.pins.length / rows);
    const centre = map.latLngToLayerPoint(spot.at);
    const size = L.point(columns, rows).multiplyBy(TOKEN_PX);
    blocks.push(bestBlock(centre, size, clear, boxOnMap(map, canvas), [...obstacles, ...blocks], walls, fallout));
    fillBlock(spot, centre, blocks.at(-1), columns);
  }
  return blocks;
}

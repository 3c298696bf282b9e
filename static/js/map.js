// Draws what the server sends. Leaflet's units are fitted to the map, whatever its size in feet.
import { isolated } from "./bidi.js";
import { hexLayer } from "./map-hexes.js";
import { drawLegend, drawNames, pinBoxes, placeNames } from "./map-labels.js";
import { aboutPlace, drawPlaces, liftPins } from "./map-places.js";
import { drawSurvey } from "./map-survey.js";
import { arrangeTokens, boxOnMap, drawTokens, spotBoxes } from "./map-tokens.js";
import { drawWalls } from "./map-walls.js";
import { choose, isChosen } from "./storage.js";

const SPAN = 80;
const MOST_GRID_LINES = 200;
const CIRCLE_CORNERS = 24;
const ON_AT_FIRST = ["Hexes", "Snap"];
const ABOUT_POPUP = { closeButton: false, offset: [0, -24], minWidth: 260, maxWidth: 300, maxHeight: 240, autoPanPaddingTopLeft: [5, 55] };

export const view = {
  map: null,
  frame: null,
  drawing: null,
  // The zones to draw in place of the present ones.
  laterShapes: null,
  tokens: [],
  frameMap: (map, bounds) => map.fitBounds(bounds, { paddingTopLeft: [16, 54], paddingBottomRight: [16, 6], animate: false }),
  isHeld: () => false,
  onBuilt() {},
  onShape() {},
  onToken() {},
  // A player reads about a place, unless the tap is for the route that they are planning.
  onPlace(pin, place) {
    pin.on("click", () => {
      if (view.isHeld()) view.map.fire("click", { latlng: pin.getLatLng(), isExact: true });
      else view.map.openPopup(aboutPlace(place, element), pin.getLatLng(), ABOUT_POPUP);
    });
  },
  onDoor() {},
  // Controls that depend on the drawing are shown here, so that tokens and names can keep clear of them.
  beforeArranging() {},
  onChange() {},
};
let layers;
let names;
let named = { zones: [], pins: [], trail: { lines: [], named: [] } };
let spots = [];
let watcher;
let surveySwitch;
let drawn = "";

const scale = () => SPAN / Math.max(view.frame.width, view.frame.height);
export const toLatLng = ([x, y]) => L.latLng(-y * scale(), x * scale());
export const toFeet = ({ lat, lng }) => [lng / scale(), -lat / scale()];
export const toLength = (feet) => feet * scale();

export function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: isolated(text) });
}

export function shapeLayer({ centre, radius, corners, line, lines, style, label }) {
  const options = { className: `shape ${style}`, pmIgnore: true, interactive: Boolean(label) };
  let layer;
  if (centre && !radius) layer = L.circleMarker(toLatLng(centre), { ...options, radius: 6 });
  else if (centre) layer = L.circle(toLatLng(centre), { ...options, radius: toLength(radius) });
  else if (corners) layer = L.polygon(corners.map(toLatLng), options);
  else if (lines) layer = L.polyline(lines.map((ends) => ends.map(toLatLng)), options);
  else layer = L.polyline(line.map(toLatLng), options);
  return label ? layer.bindTooltip(element("span", "", label), { sticky: true }) : layer;
}

function gridLines({ width, height, grid, picture }) {
  const step = grid * 10 ** Math.max(0, Math.ceil(Math.log10(Math.max(width, height) / grid / MOST_GRID_LINES)));
  const lines = [];
  for (let x = 0; x <= width * 1.000001; x += step) lines.push([[x, 0], [x, height]]);
  for (let y = 0; y <= height * 1.000001; y += step) lines.push([[0, y], [width, y]]);
  return L.polyline(lines.map((ends) => ends.map(toLatLng)), { className: picture ? "squares over-picture" : "squares", interactive: false, pmIgnore: true });
}

function addScaleBar(map) {
  const bar = element("div", "scale-bar");
  const key = view.frame.hexes && element("div", "hex-scale");
  key?.append(element("span", "", view.frame.hexes.scale), bar);
  Object.assign(L.control({ position: "bottomright" }), { onAdd: () => key ?? bar }).addTo(map);
  const measure = () => {
    const [left, right] = [0, 120].map((x) => toFeet(map.containerPointToLatLng([x, 0]))[0]);
    const most = (right - left) / view.frame.feet;
    const power = 10 ** Math.floor(Math.log10(most));
    const length = power * [5, 2, 1].find((digit) => digit * power <= most);
    bar.style.width = `${(120 * length) / most}px`;
    bar.textContent = `${Number(length.toPrecision(1))} ${view.frame.unit}`;
  };
  map.on("zoomend", measure);
  measure();
}

export const isOn = (label) => isChosen(label.toLowerCase(), ON_AT_FIRST.includes(label));

export function mapButton(label, onPress) {
  const button = Object.assign(element("button", "map-button", label), { type: "button" });
  button.addEventListener("click", onPress);
  return button;
}

export function addBar(map, position, className, ...parts) {
  const bar = element("div", `leaflet-bar ${className}`);
  bar.append(...parts);
  L.DomEvent.disableClickPropagation(bar);
  Object.assign(L.control({ position }), { onAdd: () => bar }).addTo(map);
  return bar;
}

// A button that this browser remembers.
function addSwitch(map, label, className, onFlip) {
  const button = mapButton(label, () => {
    choose(label.toLowerCase(), !isOn(label));
    button.setAttribute("aria-pressed", isOn(label));
    onFlip();
  });
  button.setAttribute("aria-pressed", isOn(label));
  return addBar(map, "topright", className, button);
}

// A picture may have a grid of its own, so ours has a switch.
function addGridSwitch(map, label, grid) {
  const show = () => (isOn(label) ? grid.addTo(map).bringToBack() : grid.remove());
  addSwitch(map, label, "", show);
  show();
}

// The map is framed afresh as its box changes size, until someone zooms or drags it.
function keepFitted(map, bounds) {
  const canvas = map.getContainer();
  let isFitted = true;
  let isFitting = false;
  const fit = (isNew = false) => {
    isFitting = true;
    // Its limits would otherwise start a pan of their own, from where it no longer is.
    map.setMaxBounds(null).invalidateSize({ pan: !view.isHeld() });
    if (isFitted && (isNew || !view.isHeld())) view.frameMap(map, bounds);
    map.setMaxBounds(bounds.pad(2));
    isFitting = false;
  };
  fit(true);
  map.on("dragstart zoomstart", () => (isFitted &&= isFitting));
  watcher?.disconnect();
  watcher = new ResizeObserver(() => canvas.clientHeight && fit());
  watcher.observe(canvas);
}

// A party's tokens make way for the zones' names, and the names then fit round them.
function arrange() {
  const { map } = view;
  if (view.dragging) return;
  const standing = spotBoxes(map, spots);
  liftPins(map, named.pins, standing);
  const wanted = placeNames(map, { ...named, trail: { lines: [], named: [] } }, standing, []).map(({ room }) => room);
  const widthPx = map.project(toLatLng([view.frame.width, 0])).x - map.project(toLatLng([0, 0])).x;
  const { walls = [], doors = [] } = view.drawing;
  const wallsPx = [...walls, ...doors.map(({ ends }) => ends)].map((ends) => ends.map((end) => map.latLngToLayerPoint(toLatLng(end))));
  const blocks = arrangeTokens(map, spots, wanted, pinBoxes(map, named.pins), widthPx, wallsPx);
  // The slider lies over the map, and a hex map has more controls than its margins have room for.
  const covering = view.frame.hexes ? ".leaflet-control" : ".later:not([hidden])";
  const controls = [...map.getContainer().querySelectorAll(covering)].map((control) => boxOnMap(map, control));
  drawNames(map, names, placeNames(map, named, standing, [...blocks, ...controls]));
}

function build(canvas, frame) {
  view.map?.remove();
  view.frame = frame;
  const options = { crs: L.CRS.Simple, zoomSnap: 0, minZoom: 0, maxZoom: 16, attributionControl: false, zoomControl: false, doubleClickZoom: false, zoomAnimation: false };
  const map = (view.map = L.map(canvas, options));
  const bounds = L.latLngBounds(toLatLng([0, 0]), toLatLng([frame.width, frame.height]));
  keepFitted(map, bounds);
  L.control.zoom({ position: "topright" }).addTo(map);
  map.createPane("ground").style.zIndex = 250;
  const grid = frame.hexes ? hexLayer(map, frame, bounds, toLatLng) : gridLines(frame);
  (frame.picture ? L.imageOverlay(frame.picture, bounds, { pane: "ground", pmIgnore: true }) : grid).addTo(map);
  if (frame.picture) addGridSwitch(map, frame.hexes ? "Hexes" : "Grid", grid);
  if (frame.hexes) addSwitch(map, "Snap", "snap", () => {}).title = "Taps and drags go to the centres of hexes";
  surveySwitch = addSwitch(map, "Survey", "in-play", () => draw(true));
  addScaleBar(map);
  layers = L.layerGroup().addTo(map);
  names = L.layerGroup().addTo(map);
  map.on("moveend", () => queueMicrotask(arrange));
  view.onBuilt();
}

function outlineOf(layer) {
  if (layer instanceof L.Polygon) return layer.getLatLngs()[0];
  if (!(layer instanceof L.Circle)) return [];
  const { lat, lng } = layer.getLatLng();
  const angles = Array.from({ length: CIRCLE_CORNERS }, (_, index) => (2 * Math.PI * index) / CIRCLE_CORNERS);
  return angles.map((angle) => L.latLng(lat + layer.getRadius() * Math.sin(angle), lng + layer.getRadius() * Math.cos(angle)));
}

function area({ radius, corners }) {
  if (!corners) return radius ? Math.PI * radius ** 2 : 0;
  const twice = corners.reduce((sum, [x, y], i) => sum + x * corners.at(i - 1)[1] - y * corners.at(i - 1)[0], 0);
  return Math.abs(twice) / 2;
}

export function draw(afresh = false) {
  const canvas = document.getElementById("canvas");
  // A form can put the players' map in place of the GM's.
  const text = document.querySelector("#panel [data-drawing]")?.dataset.drawing || document.getElementById("drawing")?.dataset.drawing;
  if (canvas) canvas.hidden = !text;
  if (!text) return document.getElementById("legend")?.replaceChildren();
  if ((text !== drawn || afresh) && !view.dragging) {
    if (text !== drawn) Object.assign(view, { drawing: JSON.parse((drawn = text)), laterShapes: null });
    const { frame, tokens, survey } = view.drawing;
    const shapes = view.laterShapes ?? view.drawing.shapes;
    view.tokens = tokens;
    if (JSON.stringify(frame) !== JSON.stringify(view.frame)) build(canvas, frame);
    layers.clearLayers();
    // Small shapes go on top, so that each can be pointed at.
    named = { zones: [] };
    for (const shape of shapes.sort((a, b) => area(b) - area(a))) {
      const layer = shapeLayer(shape.spot ? { ...shape, style: `${shape.style} shaded` } : shape).addTo(layers);
      view.onShape(layer, shape);
      // A source among walls is named beside its centre, since what it lights changes with each door.
      const spot = shape.spot ?? (shape.radius === 0 && shape.centre);
      if (shape.name || shape.style === "unknown") named.zones.unshift([spot ? L.latLngBounds([toLatLng(spot)]) : layer.getBounds(), shape.name ?? "", spot ? [] : outlineOf(layer)]);
    }
    for (const shape of shapes.filter(({ spot }) => spot)) view.onShape(shapeLayer({ ...shape, centre: shape.spot, radius: 0, style: `${shape.style} heart` }).addTo(layers), shape);
    const doorLegends = drawWalls(layers, view.drawing, toLatLng, view.onDoor);
    surveySwitch.hidden = !survey?.folded;
    const trail = survey && (!survey.folded || isOn("Survey")) ? drawSurvey(layers, survey, toLatLng) : { lines: [], legends: [], named: [] };
    named.trail = trail;
    const places = drawPlaces(layers, view.drawing.places ?? [], { toLatLng, toLength, element, onPlace: view.onPlace });
    named.pins = places.pins;
    spots = drawTokens(layers, tokens, { toLatLng, element, onToken: view.onToken });
    view.beforeArranging();
    arrange();
    drawLegend(document.getElementById("legend"), [...trail.legends, ...shapes, ...places.legends, ...doorLegends]);
  }
  view.onChange();
}

document.addEventListener("htmx:afterSettle", () => draw());
document.addEventListener("board:changed", () => draw());
document.addEventListener("DOMContentLoaded", () => draw());

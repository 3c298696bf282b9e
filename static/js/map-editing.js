// Edit map, the mode in which the drawing tools show and a zone has handles.
import { addBar, mapButton, view } from "./map.js";

const GEOMAN_URL = new URL("../vendor/geoman/leaflet-geoman.min.js", import.meta.url);
const UNUSED = ["drawMarker", "drawCircleMarker", "drawPolyline", "drawText", "editControls", "optionsControls"];
const LABELS = {
  "leaflet-pm-icon-rectangle": "Rectangle",
  "leaflet-pm-icon-polygon": "Polygon",
  "leaflet-pm-icon-circle": "Circle",
  "crater-icon": "Crater",
  "walls-icon": "Walls",
  "pin-icon": "Place",
};
const WORDS = {
  tooltips: {
    firstVertex: "Tap the first corner",
    continueLine: "Tap the next corner",
    finishPoly: "Tap the next corner, or the first to finish",
    finishRect: "Tap the opposite corner",
    startCircle: "Tap its centre",
    finishCircle: "Tap its edge",
  },
  actions: { removeLastVertex: "Take back a corner" },
};
const { classList } = document.documentElement;
let lastToken;
let geomanScript;
let failure;

export const isEditing = () => classList.contains("editing-map");
export const isDrawing = () => Boolean(view.map.pm?.globalDrawModeEnabled());
const openTab = (tab) => document.getElementById(`tab-${tab}`).click();
export const boardUrl = () => document.getElementById("board").dataset.url;
export const openTool = (path) => send({ verb: "get", path: `${boardUrl()}do/${path}`, target: "#panel" });
const shownTool = () => document.querySelector("#panel .tool");

function setEditing(isOn) {
  classList.toggle("editing-map", isOn);
  if (isOn) fetchDrawingTools();
  else view.map.pm?.disableDraw();
  // Taps would otherwise go on marking out a wall.
  if (!isOn && shownTool()?.dataset.tab === "walls") openTab("expose");
  view.onChange();
}

// A form that is there to draw something turns the mode on, and any other that wants a tap lays down the drawing tool.
export function followTool() {
  const tool = shownTool();
  if (tool?.dataset.token === lastToken) return;
  lastToken = tool?.dataset.token;
  const input = tool?.querySelector("[data-pick]");
  if (!input) return;
  const isShape = input.dataset.pick === "shape";
  if ("snaps" in input.dataset || (isShape && !tool.elements.zone?.value)) {
    classList.add("editing-map");
    fetchDrawingTools();
  }
  if (!isShape) view.map.pm?.disableDraw();
}

// Geoman is larger than Leaflet itself, and an evening of play may never need it.
function fetchDrawingTools() {
  if (geomanScript) return;
  geomanScript = Object.assign(document.createElement("script"), { src: GEOMAN_URL });
  failure.hidden = true;
  classList.add("sending");
  geomanScript.addEventListener("load", () => {
    addDrawingTools(view.map);
    view.onChange();
    classList.remove("sending");
  });
  geomanScript.addEventListener("error", () => {
    failure.hidden = false;
    classList.remove("sending");
    geomanScript.remove();
    geomanScript = null;
  });
  document.head.append(geomanScript);
}

function addDrawingTools(map) {
  L.PM.reInitLayer(map);
  map.pm.setLang("radsite", WORDS, "en");
  map.pm.addControls(Object.fromEntries(UNUSED.map((name) => [name, false])));
  map.pm.setGlobalOptions({ snappable: false });
  map.pm.Toolbar.copyDrawControl("drawCircle", { name: "Crater", block: "draw", title: "Draw a crater", className: "crater-icon" });
  map.pm.Toolbar.createCustomControl({
    name: "walls",
    block: "draw",
    title: "Walls, doors and windows",
    className: "walls-icon",
    toggle: false,
    onClick: () => openTab("walls"),
  });
  map.pm.Toolbar.createCustomControl({
    name: "pin",
    block: "draw",
    title: "Add a place",
    className: "pin-icon",
    toggle: false,
    onClick: () => openTool("pin/"),
  });
  for (const [icon, label] of Object.entries(LABELS)) map.getContainer().querySelector(`.${icon}`).after(label);
}

export function addModes(map) {
  const edit = mapButton("Edit map", () => {
    setEditing(true);
    done.focus();
  });
  const done = mapButton("Done", () => {
    setEditing(false);
    edit.focus();
  });
  const detonate = mapButton("Detonate…", () => openTab("detonate"));
  addBar(map, "topleft", "in-play", edit, detonate);
  failure = Object.assign(mapButton("The tools did not load. Try again", fetchDrawingTools), { hidden: true });
  addBar(map, "topleft", "in-editing", done, failure);
  if (L.PM) addDrawingTools(map);
}

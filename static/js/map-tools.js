// The GM's hands on the map. It only fills in the forms of the panel, and draws their previews.
import { draw, shapeLayer, toFeet, toLatLng, toLength, view } from "./map.js";

let overlay;
let draft = null;

const boardUrl = () => document.getElementById("board").dataset.url;
const picker = () => document.querySelector("#panel [data-pick]:not([data-pick=''])");
const number = (feet) => Number((feet / view.frame.feet).toFixed(view.frame.feet > 100 ? 3 : 1));
const written = (latLng) => toFeet(latLng).map(number).join(",");
const pairs = (input) => input.value.split(/\s+/).filter(Boolean);

function fill(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function openTool(path) {
  return send({ verb: "get", path: `${boardUrl()}do/${path}`, target: "#panel" });
}

function pick({ latlng }) {
  const input = picker();
  if (!input || input.dataset.pick === "shape" || view.map.pm.globalDrawModeEnabled()) return;
  const kept = { path: pairs(input), pair: pairs(input).length === 1 ? pairs(input) : [], point: [] };
  fill(input, [...kept[input.dataset.pick], written(latlng)].join(" "));
}

function copyShape(layer, input) {
  const round = layer instanceof L.Circle;
  input.value = (round ? [layer.getLatLng()] : layer.getLatLngs()[0]).map(written).join(" ");
  input.form.elements.radius.value = round ? `${number(layer.getRadius() / toLength(1))} ${view.frame.unit}` : "";
}

// The zone in the open form gets handles, and moving them rewrites the form.
function showDraft() {
  const input = picker()?.dataset.pick === "shape" ? picker() : null;
  if (draft?.input === input && draft.map === view.map) return;
  draft?.layer.pm.disable();
  draft?.layer.remove();
  draft = null;
  const points = input ? pairs(input).map((pair) => toLatLng(pair.split(",").map((n) => n * view.frame.feet))) : [];
  if (!points.length) return;
  const options = { className: "shape draft" };
  const radius = toLength(parseFloat(input.form.elements.radius.value) * view.frame.feet);
  const layer = points.length === 1 ? L.circle(points[0], { ...options, radius: radius || 1 }) : L.polygon(points, options);
  layer.addTo(view.map).on("pm:edit", () => copyShape(layer, input));
  layer.pm.enable({ snappable: false, allowSelfIntersection: true });
  draft = { input, layer, map: view.map };
}

async function drawn({ layer, shape }) {
  await openTool(shape === "Crater" ? "zone/?kind=crater" : "zone/");
  layer.remove();
  copyShape(layer, picker());
  showDraft();
  picker().form.elements.name.focus({ preventScroll: true });
}

function showPreview() {
  overlay.clearLayers();
  for (const shape of [...document.querySelectorAll("#panel [data-shapes]")].flatMap(({ dataset }) => JSON.parse(dataset.shapes))) {
    shapeLayer(shape).addTo(overlay);
    for (const stop of shape.style === "path" ? shape.line : []) {
      L.circleMarker(toLatLng(stop), { radius: 4, className: "shape stop", interactive: false, pmIgnore: true }).addTo(overlay);
    }
  }
}

view.onBuilt = () => {
  const { map } = view;
  overlay = L.layerGroup().addTo(map);
  const unused = ["drawMarker", "drawCircleMarker", "drawPolyline", "drawText", "editControls", "optionsControls"];
  map.pm.addControls(Object.fromEntries(unused.map((name) => [name, false])));
  map.pm.setGlobalOptions({ snappable: false });
  map.pm.Toolbar.copyDrawControl("drawCircle", { name: "Crater", block: "draw", title: "Draw a crater", className: "crater-icon" });
  for (const button of map.getContainer().querySelectorAll(".button-container")) {
    button.querySelector("a").setAttribute("aria-label", button.title);
  }
  map.on("click", pick).on("pm:create", drawn);
};

view.onShape = (layer, { zone }) => {
  layer.on("click", () => {
    if (zone && !picker() && !view.map.pm.globalDrawModeEnabled()) openTool(`zone/?zone=${zone}`);
  });
};

view.onToken = (pin, tokens) => {
  if (tokens[0].id) pin.dragging.enable();
  pin.on("click", () => pick({ latlng: pin.getLatLng() }));
  pin.on("dragstart", () => (view.dragging = true));
  pin.on("dragend", async () => {
    // A token in a fan is drawn beside its spot, and belongs where the GM sees it land.
    const [x, y] = pin.options.icon.options.iconAnchor;
    const landed = view.map.layerPointToLatLng(view.map.latLngToLayerPoint(pin.getLatLng()).add([18 - x, 18 - y]));
    const commands = Object.fromEntries(new FormData(document.getElementById("commands")));
    const values = { ...commands, who: tokens.map(({ id }) => id), at: written(landed) };
    await send({ verb: "post", path: `${boardUrl()}do/drag/`, target: "#board", values });
    view.dragging = false;
    draw(true);
  });
};

view.onChange = () => {
  showPreview();
  showDraft();
  view.map.getContainer().classList.toggle("picking", Boolean(picker()) && picker().dataset.pick !== "shape");
};

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-unpick]")) fill(picker(), pairs(picker()).slice(0, -1).join(" "));
});

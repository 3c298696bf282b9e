// The GM's slider, which shows the zones as they will be. Any change to the map brings it back to now.
import { addBar, draw, element, view } from "./map.js";

const PAUSE_MS = 60;
let bar;
let drawing;

const subject = () => (drawing.shapes.some(({ style }) => style?.includes(" storm ")) ? "Storm" : "Fallout");

export function addSlider(map) {
  const slider = Object.assign(element("input", ""), { type: "range", min: 0, value: 0 });
  const label = element("output", "");
  let timer;
  bar = addBar(map, "bottomleft", "later", label, slider);
  drawing = null;

  const show = (shapes, text) => {
    view.laterShapes = shapes;
    label.value = slider.ariaValueText = text;
    bar.classList.toggle("ahead", Boolean(shapes));
    draw(true);
  };
  const fetchLater = async () => {
    const [stop, asked] = [slider.value, drawing];
    const url = `${document.getElementById("board").dataset.url}later/?rounds=${drawing.later[stop - 1]}`;
    const answer = await fetch(url).then((response) => response.json()).catch(() => null);
    if (stop === slider.value && asked === drawing) show(answer?.shapes, answer?.label ?? "No answer. This is now.");
  };
  slider.addEventListener("input", () => {
    clearTimeout(timer);
    if (slider.value === "0") show(null, `${subject()} now`);
    else timer = setTimeout(fetchLater, PAUSE_MS);
  });
}

export function fitSlider() {
  if (drawing === view.drawing) return;
  drawing = view.drawing;
  bar.hidden = !drawing.later?.length;
  bar.classList.remove("ahead");
  Object.assign(bar.querySelector("input"), { max: drawing.later?.length ?? 0, value: 0, ariaValueText: "Now" });
  bar.querySelector("input").ariaLabel = `Show the ${subject().toLowerCase()} later`;
  bar.querySelector("output").value = `${subject()} now`;
}

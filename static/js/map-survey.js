// The trail of a Geiger counter's readings, which fades as it ages.
import { isolated } from "./bidi.js";

const AGES = [[14400, "d"], [600, "h"], [10, "min"]];
const [FRESH_ROUNDS, OLD_ROUNDS] = [14400, 7 * 14400];
const [HOT_NAMED, QUIET_NAMED] = [12, 2];

function age(rounds) {
  const [size, word] = AGES.find(([least]) => rounds >= least) ?? [];
  return word ? `${Math.floor(rounds / size)} ${word} ago` : "just now";
}

function fading(rounds) {
  if (rounds >= OLD_ROUNDS) return "old";
  return rounds >= FRESH_ROUNDS ? "stale" : "";
}

// Draws into `group`, oldest first. Returns its lines, its legends and the newest readings to name.
export function drawSurvey(group, { strokes, levels, now }, toLatLng) {
  const lines = strokes.map(([start, end]) => [toLatLng(start), toLatLng(end)]);
  const legends = new Map();
  const [hot, quiet] = [[], []];
  L.polyline(lines, { className: "casing", interactive: false, pmIgnore: true, smoothFactor: 0 }).addTo(group);
  const layers = strokes.map(([, , level, at, ahead], index) => {
    const [name, tone] = levels[level] ?? ["Quiet", 0];
    const [start, end] = lines[index];
    const options = { className: `trail tone-${tone} ${fading(now - at)}`, pmIgnore: true };
    const isSpot = ahead || start.equals(end, 0);
    if (isSpot) Object.assign(options, { radius: ahead ? 10 : 5, className: `${options.className} ${ahead ? "ahead" : "spot"}` });
    const layer = isSpot ? L.circleMarker(end, options) : L.polyline([start, end], options);
    const label = `${isolated(name)}, ${age(now - at)}`;
    layer.addTo(group).bindTooltip(() => Object.assign(document.createElement("span"), { textContent: label }), { sticky: true });
    legends.set(name, { legend: name, style: `read tone-${tone}` });
    (level ? hot : quiet).unshift([L.latLngBounds(isSpot ? [end] : [start, end]), label]);
    return layer;
  });
  layers.forEach((layer, index) => strokes[index][4] && layer.bringToFront());
  return { lines, legends: [...legends.values()], named: [...hot.slice(0, HOT_NAMED), ...quiet.slice(0, QUIET_NAMED)] };
}

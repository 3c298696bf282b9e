// The trail of a Geiger counter's readings, which fades as it ages.
const AGES = [[14400, "day"], [600, "hour"], [10, "minute"]];
const [FRESH_ROUNDS, OLD_ROUNDS] = [14400, 7 * 14400];
const MOST_NAMED = 12;

function age(rounds) {
  const [size, word] = AGES.find(([least]) => rounds >= least) ?? [];
  const count = Math.floor(rounds / size);
  return word ? `${count} ${word}${count === 1 ? "" : "s"} ago` : "just now";
}

function fading(rounds) {
  if (rounds >= OLD_ROUNDS) return "old";
  return rounds >= FRESH_ROUNDS ? "stale" : "";
}

// Draws into `group`, oldest first. Returns what the legend needs, and the layers worth a name.
export function drawSurvey(group, { strokes, levels, now }, toLatLng) {
  const lines = strokes.map(([start, end]) => [toLatLng(start), toLatLng(end)]);
  const legends = new Map();
  const named = [];
  L.polyline(lines, { className: "casing", interactive: false, pmIgnore: true, smoothFactor: 0 }).addTo(group);
  const layers = strokes.map(([, , level, at, ahead], index) => {
    const [name, tone] = levels[level] ?? ["Quiet", 0];
    const [start, end] = lines[index];
    const options = { className: `trail tone-${tone} ${fading(now - at)}`, pmIgnore: true };
    const isSpot = ahead || start.equals(end, 0);
    if (isSpot) Object.assign(options, { radius: ahead ? 10 : 5, className: `${options.className} ${ahead ? "ahead" : "spot"}` });
    const layer = isSpot ? L.circleMarker(end, options) : L.polyline([start, end], options);
    const label = `${name}${ahead ? " ahead" : ""}, ${age(now - at)}`;
    layer.addTo(group).bindTooltip(() => Object.assign(document.createElement("span"), { textContent: label }), { sticky: true });
    legends.set(name, { legend: name, style: `read tone-${tone}` });
    if (level) named.unshift([L.latLngBounds(isSpot ? [end] : [start, end]), label, true]);
    return layer;
  });
  layers.forEach((layer, index) => strokes[index][4] && layer.bringToFront());
  return { legends: [...legends.values()], named: named.slice(0, MOST_NAMED) };
}

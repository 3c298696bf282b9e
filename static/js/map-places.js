// The pins of places, each with its reach, and what a player reads on tapping one.
const IS_COARSE = matchMedia("(pointer: coarse), (max-width: 759px)").matches;
const SIZE = IS_COARSE ? [44, 44] : [28, 36];
const TOKEN_CLEAR_PX = 10;
const LEGENDS = { visited: "Place, visited", revealed: "Place, not visited", unfound: "Place, not found" };

export function pinMarker(at, { name, state }, element) {
  const html = element("span", `pin ${state}`);
  html.dataset.name = name;
  const [width, height] = SIZE;
  const icon = L.divIcon({ html, className: "pin-holder", iconSize: SIZE, iconAnchor: [width / 2, height - 2] });
  return L.marker(at, { icon, pmIgnore: true, keyboard: false, zIndexOffset: 500 });
}

export function reachCircle(at, radius, style) {
  return L.circle(at, { radius, className: `shape ${style}`, interactive: false, pmIgnore: true });
}

// Returns each place's point and name, and what the legend says of them.
export function drawPlaces(layers, places, { toLatLng, toLength, element, onPlace }) {
  const legends = [];
  const pins = places.map((place) => {
    const at = toLatLng(place.at);
    if (place.reach) reachCircle(at, toLength(place.reach), place.shelter ? "shelter" : "arriving").addTo(layers);
    if (place.shelter) legends.push({ legend: "Shelter", style: "shelter" });
    legends.push({ legend: LEGENDS[place.state], style: `pinned ${place.state}` });
    const pin = pinMarker(at, place, element).addTo(layers);
    onPlace(pin, place);
    return { at, name: place.name, state: place.state, marker: pin, lift: 0 };
  });
  return { pins, legends };
}

// A pin stands on top of a token that is on its point, so that both can be seen and tapped.
export function liftPins(map, pins, standing) {
  for (const pin of pins) {
    const point = map.latLngToLayerPoint(pin.at);
    const under = standing.filter((box) => box.contains(point));
    pin.lift = Math.max(0, ...under.map((box) => point.y - box.getCenter().y + TOKEN_CLEAR_PX));
    pin.marker.getElement().style.marginTop = `${2 - SIZE[1] - pin.lift}px`;
  }
}

export function aboutPlace({ name, state, shelter, text, readings }, element) {
  const about = element("div", "about-place");
  about.append(element("b", "", name));
  if (state !== "visited") about.append(element("p", "help", "You have not been here yet."));
  if (shelter) about.append(element("p", "help", "It is a shelter."));
  for (const [kind, [level, tone]] of readings) {
    const line = element("p", "", `${kind}, tested: `);
    line.append(element("span", `tag tone-${tone}`, level));
    about.append(line);
  }
  if (text) about.append(element("p", "said", text));
  return about;
}

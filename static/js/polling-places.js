// A browser opens six connections to a site, so only the three polls that came forward last may wait.
// The list is in local storage because Web Locks need HTTPS, which a table's Wi-Fi lacks.
import { withStorage } from "./storage.js";

const KEY = "waiting-polls";
const PLACES = 3;

// A browser that has no local storage gives no poll a place.
const holders = () => withStorage((storage) => storage.getItem(KEY))?.match(/\d+/g) ?? [];
const keep = (ids) => withStorage((storage) => storage.setItem(KEY, ids));
const othersThan = (id) => holders().filter((holder) => holder !== id);

export function takePlace(id) {
  keep([id, ...othersThan(id)].slice(0, PLACES));
}

export function givePlaceUp(id) {
  keep(othersThan(id));
}

// Takes a place if one is free.
export function hasPlace(id) {
  if (holders().length < PLACES && !holders().includes(id)) takePlace(id);
  return holders().includes(id);
}

// A browser opens six connections to a site, so only the three polls that came forward last may wait.
// The list is in local storage because Web Locks need HTTPS, which a table's Wi-Fi lacks.
const KEY = "waiting-polls";
const PLACES = 3;

const holders = () => localStorage.getItem(KEY)?.match(/\d+/g) ?? [];
const othersThan = (id) => holders().filter((holder) => holder !== id);

export function takePlace(id) {
  localStorage.setItem(KEY, [id, ...othersThan(id)].slice(0, PLACES));
}

export function givePlaceUp(id) {
  localStorage.setItem(KEY, othersThan(id));
}

// Takes a place if one is free.
export function hasPlace(id) {
  if (holders().length < PLACES && !holders().includes(id)) takePlace(id);
  return holders().includes(id);
}

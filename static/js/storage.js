// What a browser remembers. One that has no local storage, as a TV may not, keeps its choices until the page is left.
const choices = new Map();

export function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// A choice is read once, so that another tab cannot change what this page's buttons mean.
export function isChosen(key, atFirst = false) {
  if (!choices.has(key)) choices.set(key, (withStorage((storage) => storage.getItem(key)) ?? String(atFirst)) === "true");
  return choices.get(key);
}

export function choose(key, isOn) {
  choices.set(key, isOn);
  withStorage((storage) => storage.setItem(key, isOn));
}

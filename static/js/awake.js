// Keeps the screen from sleeping. Browsers offer that only over HTTPS, and to the computer's own address.
let isWanted = false;
let lock = null;
let isAsking = false;

async function follow() {
  if (!isWanted) return lock?.release();
  if (isAsking || document.hidden || (lock && !lock.released)) return;
  isAsking = true;
  // A phone that is saving power refuses, and Safari does until the page has been tapped.
  lock = await navigator.wakeLock?.request("screen").catch(() => null);
  isAsking = false;
  if (!isWanted) await lock?.release();
}

export function keepAwake(wanted) {
  isWanted = wanted;
  follow();
}

// The browser lets the lock go whenever the page is hidden.
document.addEventListener("visibilitychange", follow);
document.addEventListener("click", follow);

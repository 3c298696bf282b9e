// Moves the Geiger counter's needle, and sets its clicks and its buzz, from the reading on the page.
import { keepAwake } from "./awake.js";
import { isHeard, setRate, startClicks, stopClicks } from "./clicks.js";

const PEAK_MS = 3000;
const BUZZ = [120, 60, 120, 60, 260];
const LABELS = { off: "Switch on", on: "Mute", muted: "Unmute" };
const root = document.documentElement;
const meter = () => document.getElementById("meter");
// It is kept for this tab, so that it stays on between the sheet and the map.
let mode = sessionStorage.getItem("meter") ?? "off";
let shownHeat = Number(meter()?.dataset.heat ?? 0);
let playedPeak = meter()?.dataset.peak;
let peakTimer;

function show({ heat, angle, rate }) {
  if (Number(heat) > shownHeat && mode !== "off" && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(BUZZ);
  shownHeat = Number(heat);
  setRate(Number(rate));
  root.style.setProperty("--needle", `${angle}deg`);
  root.style.setProperty("--tremble", `${0.6 + Math.log1p(rate) * 0.7}deg`);
  root.classList.add("metered");
}

// A logged stay is over before the phone hears of it, so the needle swings to its peak for a moment.
function playPeak({ peak, peakHeat, peakAngle, peakRate }) {
  playedPeak = peak;
  show({ heat: peakHeat, angle: peakAngle, rate: peakRate });
  clearTimeout(peakTimer);
  peakTimer = setTimeout(() => {
    peakTimer = undefined;
    update();
  }, PEAK_MS);
}

function update() {
  const reading = meter()?.dataset;
  keepAwake(Boolean(reading) && mode !== "off");
  if (!reading) return setRate(0);
  const shownMode = mode === "on" && !isHeard() ? "off" : mode;
  Object.assign(document.getElementById("sound"), { hidden: false, textContent: LABELS[shownMode], className: shownMode });
  if (reading.peak && reading.peak !== playedPeak) playPeak(reading);
  else if (!peakTimer || !reading.peak) show(reading);
}

function setMode(newMode) {
  sessionStorage.setItem("meter", (mode = newMode));
  if (mode === "on") startClicks(update);
  else stopClicks();
  update();
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("#sound")) setMode(mode === "on" && isHeard() ? "muted" : "on");
  // Safari keeps a new page silent, and an interrupted one too, until its first tap.
  else if (mode === "on" && !isHeard() && meter()) startClicks(update);
});

document.addEventListener("htmx:afterSettle", update);
document.addEventListener("board:changed", update);
if (mode === "on" && meter()) startClicks(update);
update();
// Not sooner, or WebKit would first swing the needle from the middle of the dial.
setTimeout(() => root.classList.add("swings"), 300);

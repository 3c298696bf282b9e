// A Geiger tube's clicks. Decay is random, so the gaps between them follow an exponential law.
const PLAN_EVERY_MS = 100;
const AHEAD_SECONDS = 0.25;
let audio;
let sound;
let planner;
let rate = 0;
let next = 0;

// A few milliseconds of noise that die away at once.
function makeSound() {
  const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * 0.006), audio.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let i = 0; i < samples.length; i++) samples[i] = (Math.random() * 2 - 1) * 0.7 * Math.exp((-7 * i) / samples.length);
  return buffer;
}

const gap = () => -Math.log(1 - Math.random()) / rate;

function click(time) {
  const source = audio.createBufferSource();
  source.buffer = sound;
  source.playbackRate.value = 0.6 + Math.random() * 0.3;
  source.connect(audio.destination);
  source.start(time);
}

// They are timed on the audio clock, a little ahead, since a page's timers are too coarse.
function plan() {
  if (!rate || document.hidden || audio.state !== "running") return;
  if (next < audio.currentTime) next = audio.currentTime + gap();
  for (; next < audio.currentTime + AHEAD_SECONDS; next += gap()) click(next);
}

// In clicks a second.
export function setRate(newRate) {
  if (newRate !== rate) next = -1;
  rate = newRate;
}

// A browser may keep it silent until this is called from a tap. `onChange` hears when that changes.
export function startClicks(onChange) {
  // This kind of sound mixes with the player's music and calls.
  if (navigator.audioSession) navigator.audioSession.type = "ambient";
  audio ??= new AudioContext();
  audio.onstatechange = onChange;
  sound ??= makeSound();
  audio.resume();
  planner ??= setInterval(plan, PLAN_EVERY_MS);
}

export function stopClicks() {
  clearInterval(planner);
  planner = undefined;
  audio?.suspend();
}

export const isHeard = () => audio?.state === "running";

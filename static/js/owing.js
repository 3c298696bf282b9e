// Says in the tab's title that a roll is owed, and asks after one on pages that have no poll.
const PREFIX = "Your roll · ";
const EVERY_MS = 3000;
const banner = document.querySelector("[data-asks]");
let shown;

function retitle() {
  const plain = document.title.startsWith(PREFIX) ? document.title.slice(PREFIX.length) : document.title;
  document.title = document.querySelector("[data-owed]") ? PREFIX + plain : plain;
}

async function ask() {
  const response = await fetch(banner.dataset.asks, { redirect: "error" });
  const html = response.ok ? await response.text() : shown;
  if (html !== shown) banner.innerHTML = shown = html;
  retitle();
}

// A failure leaves the banner as it is until the next try.
function askLater() {
  setTimeout(() => ask().catch(() => {}).then(askLater), EVERY_MS);
}

if (banner) askLater();
document.addEventListener("htmx:afterSettle", retitle);
document.addEventListener("board:changed", retitle);

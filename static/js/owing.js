// Says in the tab's title that a roll is owed, and asks after rolls and requests on pages that have no board.
import { keepPolling } from "./polling.js";

const PREFIX = "Your roll · ";
const REFUSED = 422;
const banner = document.querySelector("[data-asks]");
let shown;
let seen = "";

function retitle() {
  const plain = document.title.startsWith(PREFIX) ? document.title.slice(PREFIX.length) : document.title;
  document.title = document.querySelector("[data-owed]") ? PREFIX + plain : plain;
}

// A failure leaves the banner as it is until the next try.
function use(response, html) {
  if (!response.headers.has("Radsite-Mark")) throw new Error(`The poll was answered with ${response.status}.`);
  seen = response.headers.get("Radsite-Mark");
  const fresh = Object.assign(document.createElement("div"), { innerHTML: html });
  showRequests(fresh.querySelector(".own-requests"));
  if (fresh.innerHTML !== shown) banner.innerHTML = shown = fresh.innerHTML;
  retitle();
}

// Their forms differ with every answer, so the mark tells whether there is any news.
function showRequests(requests) {
  const tray = document.getElementById("tray");
  requests?.remove();
  if (requests?.dataset.mark !== tray.firstElementChild?.dataset.mark) tray.replaceChildren(requests ?? "");
}

// Withdraw and OK stay on the page, which may hold numbers that are half typed.
async function answer(event) {
  const form = event.target;
  if (!form.matches(".asked:not([hx-post])")) return;
  event.preventDefault();
  const post = { method: "POST", body: new URLSearchParams(new FormData(form)), headers: { "HX-Request": "true" } };
  const response = await fetch(form.action, post).catch(() => null);
  // Sent in the plain way, it shows what went wrong.
  if (!response?.ok && response?.status !== REFUSED) return form.submit();
  poll?.ask();
}

const poll = banner && keepPolling({ address: () => `${banner.dataset.asks}?seen=${seen}`, use });
document.addEventListener("submit", answer);
document.addEventListener("htmx:afterSettle", retitle);
document.addEventListener("board:changed", retitle);

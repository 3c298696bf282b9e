// A plain form that takes seconds to answer says so, in its element with `data-working`.
addEventListener("submit", (event) => {
  const status = event.target.querySelector("[data-working]");
  if (status) status.textContent = status.dataset.working;
});

// The Back button can bring the page back just as it was left.
addEventListener("pageshow", () => {
  for (const status of document.querySelectorAll("[data-working]")) status.textContent = "";
});

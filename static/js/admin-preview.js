// Redraws the card while its form is filled in. Without this, the Preview button does it.
const preview = document.getElementById("preview");
const form = preview.closest("form");
let timer;
let latest = 0;

async function redraw() {
  const turn = ++latest;
  const body = new URLSearchParams(new FormData(form));
  body.set("_preview", "");
  const response = await fetch(location.href, { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const drawn = page.getElementById("preview");
  if (drawn && turn === latest) preview.replaceChildren(...drawn.childNodes);
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  // If the server is out of reach, the last card stays.
  timer = setTimeout(() => redraw().catch(() => {}), 350);
});
form.addEventListener("submit", () => clearTimeout(timer));

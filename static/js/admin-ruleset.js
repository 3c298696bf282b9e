// Comforts for the ruleset editor, which also works without them.
(() => {
  const form = document.getElementById("ruleset");
  const SCROLL_KEY = `scroll:${location.pathname}`;
  let timer;
  let asked = 0;

  function renameSeverity(key, name) {
    for (const option of form.querySelectorAll("[data-severity] option")) {
      if (option.value === key) option.textContent = name.trim() || "Unnamed";
    }
  }

  // The server works out dice ranges, warnings and the heat map for what has been typed so far.
  async function refresh() {
    const body = new URLSearchParams(new FormData(form));
    body.set("arrange", "check");
    const mine = ++asked;
    const html = await fetch(form.action, { method: "POST", body }).then((answer) => answer.text(), () => "");
    if (mine !== asked) return;
    for (const fresh of new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-live]")) {
      document.getElementById(fresh.id)?.replaceChildren(...fresh.childNodes);
    }
  }

  form.addEventListener("input", ({ target }) => {
    if (!form.matches(".editable")) return;
    clearTimeout(timer);
    // An answer still on its way would put back a choice that has just been changed.
    asked += 1;
    timer = setTimeout(refresh, 400);
    if (target.closest(".insight")) return;
    target.removeAttribute("aria-invalid");
    target.parentElement.querySelector(".errorlist")?.remove();
    document.getElementById("unsaved").hidden = false;
    if ("severity" in target.dataset) target.className = target.selectedOptions[0].className;
    if ("names" in target.dataset) renameSeverity(target.dataset.names, target.value);
  });

  // Adding, moving or removing a row loads the page again; it should not seem to jump.
  form.addEventListener("submit", ({ submitter }) => {
    if (submitter?.name === "arrange") sessionStorage.setItem(SCROLL_KEY, scrollY);
  });

  const scrolled = sessionStorage.getItem(SCROLL_KEY);
  if (scrolled !== null) {
    sessionStorage.removeItem(SCROLL_KEY);
    scrollTo(0, Number(scrolled));
    document.getElementById("refusals")?.scrollIntoView({ block: "nearest" });
  }
})();

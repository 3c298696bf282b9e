// Comforts for the ruleset editor, which also works without them.
(() => {
  const form = document.getElementById("ruleset");
  const SCROLL_KEY = `scroll:${location.pathname}`;

  function renameSeverity(key, name) {
    for (const option of form.querySelectorAll("[data-severity] option")) {
      if (option.value === key) option.textContent = name.trim() || "Unnamed";
    }
  }

  form.addEventListener("input", ({ target }) => {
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

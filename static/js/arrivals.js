// Makes one choice for everything that differs in an import's preview.
for (const buttons of document.querySelectorAll("[data-choose-all]")) {
  const lists = buttons.closest("[data-group]").querySelectorAll("[data-choice]");
  buttons.hidden = lists.length < 2;
  buttons.addEventListener("click", ({ target }) => {
    if (!target.value) return;
    for (const list of lists) {
      if (list.closest("[data-row]").hidden) continue;
      // The first option keeps both. Of several to replace, the person has to pick one.
      if (target.value === "keep") list.selectedIndex = 0;
      else if (list.length === 2) list.selectedIndex = 1;
    }
  });
}

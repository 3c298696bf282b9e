// Searches a form's long list of ticks, and ticks all or none of what is shown.
(() => {
  const finder = document.querySelector("[data-finder]");
  if (!finder) return;
  const form = finder.closest("form");
  const search = finder.querySelector("input");
  const plain = (text) => text.toLowerCase().replaceAll("’", "'");
  const rows = [...form.querySelectorAll("[data-row]")].map((element) => ({
    element,
    box: element.querySelector("[type=checkbox]"),
    text: plain(`${element.dataset.row} ${element.querySelector("b").parentElement.textContent}`),
  }));
  const tickable = rows.filter(({ box }) => box);

  function tally() {
    const ticked = tickable.filter(({ box }) => box.checked);
    const shown = rows.filter(({ element }) => !element.hidden);
    const counts = [ticked, tickable, shown].map(({ length }) => length.toLocaleString("en"));
    form.querySelector("[data-tally]").textContent = `${counts[0]} of ${counts[1]} ticked, ${counts[2]} shown`;
  }

  search.addEventListener("input", () => {
    const words = plain(search.value).split(/\s+/);
    for (const { element, text } of rows) element.hidden = !words.every((word) => text.includes(word));
    for (const group of form.querySelectorAll("[data-group]")) {
      group.hidden = !group.querySelector("[data-row]:not([hidden])");
    }
    tally();
  });
  // Enter would save everything that is ticked, shown or not.
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  finder.addEventListener("click", ({ target }) => {
    if (!target.dataset.tick) return;
    for (const { element, box } of tickable) if (!element.hidden) box.checked = target.dataset.tick === "all";
    tally();
  });
  form.addEventListener("change", tally);

  finder.hidden = false;
  tally();
})();

// Searches and ticks the preview of a spell import, and stops what is too big to send.
(() => {
  const form = document.getElementById("spell-import");
  const file = form.querySelector("[type=file]");
  form.addEventListener("change", ({ target }) => {
    if (!target.matches("[type=file], textarea")) return;
    const most = Number(file.dataset.mostBytes);
    const tooBig = (target.files?.[0] ?? new Blob([target.value])).size > most;
    target.setCustomValidity(tooBig ? `This is over the limit of ${most / 2 ** 20} MB.` : "");
    target.reportValidity();
  });

  const finder = document.getElementById("finder");
  if (!finder) return;
  const search = finder.querySelector("input");
  const plain = (text) => text.toLowerCase().replaceAll("’", "'");
  const rows = [...form.querySelectorAll("#found label")].map((label) => ({
    label,
    box: label.querySelector("input"),
    text: plain(label.textContent),
  }));

  function tally() {
    const ticked = rows.filter(({ box }) => box.checked);
    const shown = rows.filter(({ label }) => !label.hidden);
    document.getElementById("tally").textContent =
      `${ticked.length} of ${rows.length} ticked, ${shown.length} shown`;
    // A long list has more ticks than a post may have fields.
    const together = document.getElementById("all-ticks");
    if (together) together.value = ticked.map(({ box }) => box.value).join(" ");
  }

  search.addEventListener("input", () => {
    const words = plain(search.value).split(/\s+/);
    for (const { label, text } of rows) label.hidden = !words.every((word) => text.includes(word));
    tally();
  });
  // Enter would import everything that is ticked, shown or not.
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  finder.addEventListener("click", ({ target }) => {
    if (!target.dataset.tick) return;
    for (const { label, box } of rows) if (!label.hidden) box.checked = target.dataset.tick === "all";
    tally();
  });
  form.addEventListener("change", tally);
  form.addEventListener("submit", tally);

  for (const { box } of rows) box.disabled = false;
  finder.hidden = false;
  tally();
})();

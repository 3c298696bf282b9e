// Stops spells that are too big to send.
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
})();

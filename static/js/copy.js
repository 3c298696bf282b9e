// A <button type="button" data-copy="ID" hidden> copies the value of the field with that id.
(() => {
  const reveal = () => {
    for (const button of document.querySelectorAll("[data-copy][hidden]")) button.hidden = false;
  };
  // A refresh can add a button, or hide one again.
  new MutationObserver(reveal).observe(document.documentElement, {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden"],
  });
  reveal();

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-copy]");
    if (!button) return;
    const field = document.getElementById(button.dataset.copy);
    field.closest("details")?.setAttribute("open", "");
    field.select();
    field.setSelectionRange(0, field.value.length);
    // Not navigator.clipboard, which is missing on plain http.
    const copied = document.execCommand("copy");
    const label = (button.dataset.label ??= button.textContent);
    button.textContent = copied ? "Copied" : "Copy it by hand";
    button.focus();
    setTimeout(() => (button.textContent = label), 2000);
  });
})();

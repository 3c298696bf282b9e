// A form that is sent before its page has loaded lacks its last rows, so it waits for them.
(() => {
  let held;

  function hold(event) {
    if (document.readyState !== "loading") return;
    event.preventDefault();
    event.stopPropagation();
    held = { form: event.target, button: event.submitter };
  }

  document.addEventListener("submit", hold, { capture: true });
  document.addEventListener("DOMContentLoaded", () => held?.form.requestSubmit(held.button));
})();

// A second tap on a plain form would cancel the first one's answer, and any sign-in with it.
(() => {
  const PATIENCE_MS = 5000;
  let sent = null;

  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.method !== "post") return;
    const control = event.submitter ?? event.target;
    if (sent?.control === control && event.timeStamp - sent.at < PATIENCE_MS) event.preventDefault();
    else sent = { control, at: event.timeStamp };
  });
  for (const name of ["pageshow", "input"]) addEventListener(name, () => (sent = null));
})();

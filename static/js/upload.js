// Shows an upload's progress, and refuses a file that is too big before sending it.
document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  const bar = target.querySelector?.("progress");
  if (!bar || !detail.total) return;
  bar.hidden = false;
  // With no value, the bar shows that the server is still at work.
  if (detail.loaded < detail.total) bar.value = detail.loaded / detail.total;
  else bar.removeAttribute("value");
});

document.addEventListener("htmx:afterRequest", ({ target }) => {
  target.querySelector?.("progress")?.setAttribute("hidden", "");
});

document.addEventListener("change", ({ target }) => {
  const most = Number(target.dataset.mostBytes);
  const file = target.files?.[0];
  if (!file || file.size <= most || !most) return;
  const megabytes = (bytes) => Math.round(bytes / 2 ** 20);
  showFailure(`${file.name} is ${megabytes(file.size)} MB. The limit is ${megabytes(most)} MB.`);
  target.value = "";
});

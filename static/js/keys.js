// Presses the control whose aria-keyshortcuts names the key.
const TYPED_IN = "input:not([type=checkbox], [type=radio]), textarea, select";

function shortcutOf({ key, ctrlKey, metaKey, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  // Shift is part of a letter's shortcut. For any other key it is only how the key is typed.
  return [(ctrlKey || metaKey) && "Control", shiftKey && isLetter && "Shift", key.toUpperCase()].filter(Boolean).join("+");
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches(TYPED_IN)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.repeat || event.altKey) return;
  const control = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(shortcutOf(event))}"]`);
  if (!control) return;
  event.preventDefault();
  control.focus({ preventScroll: true });
  control.click();
});

// A form marked data-chooses shows what is picked in one of its menus at once.
document.addEventListener("change", ({ target }) => {
  if (target.matches("form[data-chooses] select")) target.form.submit();
});

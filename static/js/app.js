// Behaviour that any page can ask for with a data attribute.
// A plain script that holds up the page: a module would run late, and let Delete through unasked.

// data-opens="id" opens a dialog, data-closes closes the one around it, data-copies copies the field before it.
document.addEventListener("click", ({ target }) => {
  const { opens } = target.closest("[data-opens]")?.dataset ?? {};
  const copied = target.closest("[data-copies]")?.previousElementSibling;
  if (opens) document.getElementById(opens).showModal();
  if (copied) copyFrom(copied);
  if (target.closest("[data-closes]")) target.closest("dialog").close();
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.querySelector("summary").contains(target)) menu.open = false;
  }
});

async function copyFrom(field) {
  field.select();
  // A team server that is reached over plain HTTP has no clipboard.
  const isCopied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  const { toast } = await import("./common/dom.js");
  if (isCopied) toast("Copied.", "success");
  else toast("It is selected: press Ctrl+C to copy it.", "accent");
}

// data-confirm="question" on a submit button asks before its form is sent.
document.addEventListener("submit", (event) => {
  const button = event.submitter;
  const dialog = document.getElementById("confirm");
  if (!button?.dataset.confirm || dialog.returnValue === "yes") return;
  event.preventDefault();
  event.stopPropagation();
  dialog.querySelector("p").textContent = button.dataset.confirm;
  dialog.querySelector(".primary").textContent = button.textContent.trim() || button.ariaLabel;
  dialog.onclose = () => {
    if (dialog.returnValue === "yes") button.form.requestSubmit(button);
    dialog.returnValue = "";
  };
  dialog.showModal();
}, true);

// data-submits on a field sends its form when it changes.
document.addEventListener("change", ({ target }) => {
  if ("submits" in target.dataset) target.form.requestSubmit();
});

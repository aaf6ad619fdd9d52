// Behaviour that any page can ask for with a data attribute.

import { $, $$, toast } from "./common/dom.js";
import { scriptHeaders } from "./common/http.js";

// data-opens="id" opens a dialog, data-closes closes the one around it, data-copies="text" copies.
document.addEventListener("click", ({ target }) => {
  const { opens, copies } = target.closest("[data-opens], [data-copies]")?.dataset ?? {};
  if (opens) document.getElementById(opens).showModal();
  if (copies) navigator.clipboard?.writeText(copies).then(() => toast("Copied.", "success"));
  if (target.closest("[data-closes]")) target.closest("dialog").close();
  for (const menu of $$("details.menu[open]")) {
    if (!$("summary", menu).contains(target)) menu.open = false;
  }
});

// data-confirm="question" on a submit button asks before its form is sent.
document.addEventListener("submit", (event) => {
  const button = event.submitter;
  const dialog = $("#confirm");
  if (!button?.dataset.confirm || dialog.returnValue === "yes") return;
  event.preventDefault();
  event.stopPropagation();
  $("p", dialog).textContent = button.dataset.confirm;
  $(".primary", dialog).textContent = button.textContent.trim() || button.ariaLabel;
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

document.addEventListener("htmx:configRequest", ({ detail }) => {
  Object.assign(detail.headers, scriptHeaders());
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isJson = xhr.getResponseHeader("Content-Type") === "application/json";
  toast(isJson ? JSON.parse(xhr.responseText).error : `The server answered with an error (${xhr.status}).`);
});

// Keeps the assignment form from doing more than was meant.

import { $ } from "../common/dom.js";

document.addEventListener("change", ({ target }) => {
  if (target.name === "video") $("#id_scope").value = "ticked";
});

// Enter would otherwise press the form's first button, which gives everyone every video.
$("[name=per_video]")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  $("button[value=split]").click();
});

// Ticking a video means that the form is about the ticked ones, not about all.

import { $ } from "../common/dom.js";

document.addEventListener("change", ({ target }) => {
  if (target.name === "video") $("#id_scope").value = "ticked";
});

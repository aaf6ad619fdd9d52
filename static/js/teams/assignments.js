// Keeps the assignment form from doing more than was meant.

import { $, wakeControls } from "../common/dom.js";

const chooseTicked = () => { $("#id_scope").value = "ticked"; };
document.addEventListener("change", ({ target }) => target.name === "video" && chooseTicked());
if ($("[name=video]:checked")) chooseTicked();

// Enter would otherwise press the form's first button, which gives everyone every video.
$("[name=per_video]")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  $("button[value=split]").click();
});

wakeControls();

// Compare is offered only while exactly two runs are ticked.

import { $, $$ } from "../common/dom.js";

function offerCompare() {
  const button = $("#compare");
  if (button) button.disabled = $$("#runs [name=run]:checked").length !== 2;
}

document.addEventListener("change", offerCompare);
addEventListener("pageshow", offerCompare);

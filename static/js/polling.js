// For pages on which htmx asks again and again how a job is doing.

import { toast } from "./common/dom.js";

const LEAVING_TAKES_MS = 10000;
let leftAt = -Infinity;

// The page reloads when its job ends, which would call off a link or a button that was just pressed.
addEventListener("beforeunload", () => { leftAt = performance.now(); });
document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (performance.now() - leftAt < LEAVING_TAKES_MS) event.preventDefault();
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isJson = xhr.getResponseHeader("Content-Type") === "application/json";
  toast(isJson ? JSON.parse(xhr.responseText).error : `The server answered with an error (${xhr.status}).`);
});

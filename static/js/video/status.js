// The title row's word on whether everything is saved, and on whether the video is reviewed.

import { $, element, icon, toast } from "../common/dom.js";

export function showSaving(outbox) {
  const badge = $("#saving");
  const show = () => {
    const waiting = `${outbox.size} ${outbox.size === 1 ? "change waits" : "changes wait"}`;
    const signIn = `${badge.dataset.signIn}?next=${encodeURIComponent(location.pathname + location.search)}`;
    const [kind, picture, ...words] = {
      saved: ["", "check", "Saved"],
      saving: ["accent", "refresh-cw", "Saving…"],
      offline: ["warning", "cloud-off", `No answer from the server: ${waiting} in this browser`],
      "signed-out": ["bad", "key-round", `Signed out: ${waiting}.`, element("a", { href: signIn }, "Sign in")],
    }[outbox.size ? outbox.obstacle ?? "saving" : "saved"];
    if (badge.textContent === element("p", {}, ...words).textContent) return;
    badge.className = `badge ${kind}`;
    badge.replaceChildren(icon(picture), ...words);
  };
  outbox.addEventListener("status", show);
  show();
}

/** An export must hold the mark that was made a moment before it. */
export function saveBeforeExport(outbox) {
  const link = $("#export");
  link.onclick = async (event) => {
    if (!outbox.size) return;
    event.preventDefault();
    await outbox.send();
    if (outbox.obstacle) toast("The export would lack the changes that are still waiting. Try again once they are saved.");
    else location.assign(link.href);
  };
}

/** A change that was not saved is told until the person has taken note of it. */
export function showRefusals(outbox) {
  outbox.addEventListener("sent", ({ detail: { refusals = [] } }) => {
    for (const refusal of refusals.slice(0, 3)) {
      const close = element("button", { class: "small", onclick: () => notice.remove() }, "OK");
      const notice = element("p", { class: "notice error" }, element("span", { class: "grow" }, refusal), close);
      $(".toasts").append(notice);
    }
    if (refusals.length > 3) toast(`${refusals.length - 3} more changes were not saved.`);
  });
}

export function showReviewed(marks) {
  const button = $("[data-action=toggleReviewed]");
  const show = () => {
    button.ariaPressed = marks.reviewed;
    $("span", button).textContent = marks.editable.length ? "Reviewed" : "Reviewed, nothing happens";
    $("[data-action=undo]").disabled = !marks.canUndo;
    $("[data-action=redo]").disabled = !marks.canRedo;
  };
  marks.addEventListener("change", show);
  show();
}

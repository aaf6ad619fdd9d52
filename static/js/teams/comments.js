// The comments on a video: a drawer that lists them, and a pin on the timeline for each.

import { $, element, icon, toast } from "../common/dom.js";
import { clockAndFrame } from "../common/format.js";
import { getJson, post, videoUrl } from "../common/http.js";
import { keyOf } from "../video/keys.js";
import { followView } from "./along_view.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function showComments({ player, view, marks }) {
  const [drawer, toggle, form] = [$("#comments"), $("#comments-toggle"), $("#comments form")];
  const url = videoUrl(player.videoId, "comments/");
  const pins = $("#timeline .track").appendChild(element("div", { class: "pins" }));
  const placePins = followView(pins, view);
  const moment = (frame) => clockAndFrame(player.timesS[frame], frame);
  let latestRequest = 0;

  /** Every request answers with the whole list. */
  async function show(answer) {
    const request = ++latestRequest;
    const { comments, withheld } = await answer;
    if (request !== latestRequest) return;
    const none = element("li", { class: "muted" }, "No comments yet.");
    $("ol", drawer).replaceChildren(...(comments.length ? comments.map(entry) : [none]));
    $(".notice", drawer).hidden = !withheld;
    Object.assign($(".badge", toggle), { textContent: comments.length, hidden: !comments.length });
    pins.replaceChildren(...comments.map(pin));
    placePins();
  }

  // While the server is away, what is shown stays.
  const refresh = () => show(getJson(url, { cache: "no-store" })).catch(() => {});
  const complain = (error) => toast(error.message);

  function entry({ id, frame, text, author, when, mayDelete }) {
    const remove = () => show(post(`${url}${id}/delete/`, {})).catch(complain);
    return element("li", { id: `comment-${id}` },
      element("div", { class: "row" },
        element("button", { class: "small", onclick: () => player.show(frame) }, moment(frame)),
        mayDelete && element("button", { class: "plain small push", "aria-label": "Delete the comment", onclick: remove }, icon("trash-2"))),
      element("p", {}, text),
      element("small", { class: "muted" }, `${author} · ${WHEN.format(new Date(when))}`));
  }

  function pin({ id, frame, text, author }) {
    const onclick = () => {
      player.show(frame);
      setOpen(true);
      $(`#comment-${id}`).scrollIntoView({ block: "nearest" });
    };
    const title = `${author}: ${text}`;
    return element("button", { title, "data-start-s": player.timesS[frame], tabindex: -1, onclick }, icon("message-square"));
  }

  function setOpen(isOpen) {
    drawer.hidden = !isOpen;
    toggle.ariaExpanded = isOpen;
    if (isOpen) refresh();
  }

  toggle.onclick = () => setOpen(drawer.hidden);
  $("header button", drawer).onclick = () => setOpen(false);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !drawer.hidden) setOpen(false);
    if (keyOf(event) !== "C") return;
    event.preventDefault();
    setOpen(true);
    $("textarea", drawer)?.focus();
  });

  if (form) {
    const [field, send] = [$("textarea", form), $("button", form)];
    const showMoment = () => { $("output", form).value = `At ${moment(player.position)}`; };
    for (const name of ["frame", "seek"]) player.addEventListener(name, showMoment);
    showMoment();
    field.onfocus = () => player.pause();
    field.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      send.click();
    };
    form.onsubmit = async (event) => {
      event.preventDefault();
      send.disabled = field.readOnly = true;
      const sent = post(url, { frame: player.position, text: field.value });
      await show(sent).then(() => {
        field.value = "";
        field.blur();
      }, complain);
      send.disabled = field.readOnly = false;
    };
  }

  // Finishing a video ends blind mode for it.
  marks.addEventListener("saved", () => !$(".notice", drawer).hidden && refresh());
  addEventListener("focus", refresh);
  refresh();
}

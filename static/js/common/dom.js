// Building and finding elements. Text always goes in as text, never as HTML.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** `onclick` and the like become listeners; false, null and undefined are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  const isGiven = (value) => value !== false && value !== null && value !== undefined;
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (isGiven(value)) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.filter(isGiven));
  return node;
}

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  const use = svg.appendChild(document.createElementNS(namespace, "use"));
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `${document.documentElement.dataset.icons}#${name}`);
  return svg;
}

/** What a template handed over with Django's json_script filter. */
export const embedded = (id) => JSON.parse(document.getElementById(id).textContent);

export function toast(message, kind = "error") {
  const toasts = $(".toasts");
  if ([...toasts.children].some((shown) => shown.textContent === message)) return;
  const notice = element("p", { class: `notice ${kind}` }, message);
  toasts.append(notice);
  setTimeout(() => notice.remove(), 7000);
}

/** A template makes controls `inert` if they need the page's script, which calls this once it listens. */
export function wakeControls() {
  for (const controls of $$("[inert]")) controls.inert = false;
}

/** Leaves equal children in place, so that a redraw loses neither the focus nor a click under way. */
export function updateChildren(node, children) {
  const isSame = children.length === node.children.length && children.every((child, at) => child.isEqualNode(node.children[at]));
  if (!isSame) node.replaceChildren(...children);
}

/** Whether a key press belongs to a field or a dialog rather than to the page's shortcuts. */
export const isTyping = (event) =>
  event.target.closest?.("dialog, textarea, select, input:not([type=checkbox], [type=range])");

// Menus under a control, and small dialogs.
import { h } from "./dom.js";

const MARGIN = 8;
const MENU_HEIGHT = 320;

function show(dialog) {
  dialog.onclose = () => dialog.remove();
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  document.body.append(dialog);
  dialog.showModal();
}

function placeUnder(anchor, menu) {
  const box = anchor.getBoundingClientRect();
  const width = Math.min(Math.max(box.width, 260), innerWidth - 2 * MARGIN);
  const below = innerHeight - box.bottom;
  const downwards = below > MENU_HEIGHT || below > box.top;
  Object.assign(menu.style, {
    width: `${width}px`,
    left: `${box.left + width < innerWidth ? box.left : Math.max(MARGIN, box.right - width)}px`,
    top: downwards ? `${box.bottom + 4}px` : "auto",
    bottom: downwards ? "auto" : `${innerHeight - box.top + 4}px`,
    maxHeight: `${Math.min(MENU_HEIGHT, (downwards ? below : box.top) - 2 * MARGIN)}px`,
  });
}

/**
 * `find(query)` gives the entries, perhaps later: {label, description, pick} for a choice and
 * {label} for a heading.
 */
export function openMenu(anchor, find, { searchable = false } = {}) {
  const list = h(".choices", { role: "listbox" });
  const search = searchable && h("input", { oninput: fill, placeholder: "Search" });
  const menu = h("dialog.menu", { onkeydown: move }, h("div", null, search, list));

  function entry({ label, description, pick }) {
    if (!pick) return h(".heading", null, label);
    const onclick = () => (menu.close(), pick());
    return h(
      "button",
      { role: "option", onclick },
      label,
      description && h("small", null, description),
    );
  }

  async function fill() {
    const query = search.value ?? "";
    const entries = await find(query);
    if (query !== (search.value ?? "")) return;
    list.replaceChildren(...(entries.length ? entries : [{ label: "No matches" }]).map(entry));
    if (!search) list.querySelector("button")?.focus();
  }

  function move(event) {
    const buttons = [...list.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) (buttons[buttons.indexOf(document.activeElement) + step] ?? search)?.focus?.();
    else if (event.key === "Enter" && event.target === search) buttons[0]?.click();
    else return;
    event.preventDefault();
  }

  placeUnder(anchor, menu);
  show(menu);
  fill();
}

/** Resolves to whether the user agreed. */
export function ask({ title, body, yes, no = "Cancel", style = "primary" }) {
  return new Promise((resolve) => {
    const answer = (label, kind, value) =>
      label && h(`button.button.${kind}`, { onclick: () => dialog.close(value) }, label);
    const dialog = h(
      "dialog.sheet.small",
      { role: "alertdialog", "aria-label": title },
      h("header", null, h("h2", null, title)),
      h(".scroll", null, body),
      h("footer", null, answer(no, "", ""), answer(yes, style, "yes")),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
    show(dialog);
  });
}

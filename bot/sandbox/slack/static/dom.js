// Every node on the page is made here, and strings become text nodes: nothing is parsed as HTML.

export const $ = (id) => document.getElementById(id);

/** h("button.primary", {onclick}, "Save"). Children that are null, false or "" are left out. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (value == null) continue;
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const drawnFrom = new WeakMap();

// What is typed is in the field already; drawing again for it would move the cursor.
const withoutTyping = (key, value) =>
  value?.type === "plain_text_input" && "value" in value ? null : value;

/** Fill `parent` with `build()`, unless it already shows `data`. Focus survives. */
export function draw(parent, data, build) {
  const signature = JSON.stringify(data, withoutTyping);
  if (drawnFrom.get(parent) === signature) return false;
  drawnFrom.set(parent, signature);
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...[build()].flat(Infinity).filter(Boolean));
  const key = focused && focused.dataset.key;
  const again = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again) {
    again.focus({ preventScroll: true });
    if (focused.selectionStart != null)
      again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
  return true;
}

let toastTimer;

export function toast(text) {
  $("toast").textContent = text;
  $("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), 5000);
}

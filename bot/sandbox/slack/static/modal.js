// The top of the user's stack of modals.
import { blocks } from "./blocks.js";
import { $, draw, h } from "./dom.js";
import { avatar } from "./messages.js";
import { act, state } from "./session.js";
import { plain } from "./text.js";

const close = (view, everything) => act({ do: "close", hash: view.hash, everything });

function sheet(view) {
  const button = (selector, label, onclick, name) =>
    h(`button.${selector}`, { onclick, "aria-label": name }, label);
  const submit = () => act({ do: "submit", hash: view.hash });
  const back = () => close(view, false);
  return h(
    ".backdrop",
    null,
    h(
      ".sheet",
      { role: "dialog", "aria-modal": true, "aria-label": view.title.text, tabIndex: -1 },
      h(
        "header",
        null,
        view.previous_view_id ? button("icon", "‹", back, "Previous") : avatar(state.bot.id),
        h("h2", null, plain(view.title)),
        button("icon", "✕", () => close(view, true), "Close all"),
      ),
      h(".scroll", null, blocks(view)),
      (view.submit || view.close) &&
        h(
          "footer",
          null,
          button("button", plain(view.close) || "Cancel", back),
          view.submit && button("button.primary", plain(view.submit), submit),
        ),
    ),
  );
}

let shown = null;

export function drawModal() {
  const holder = $("modal");
  const view = state.modals.at(-1) ?? null;
  const sameStart =
    view?.id === shown?.id && view?.blocks[0]?.block_id === shown?.blocks[0]?.block_id;
  const scrolled = sameStart ? holder.querySelector(".scroll")?.scrollTop : 0;
  const wasOpen = Boolean(shown);
  shown = view;
  $("workspace").inert = Boolean(view);
  if (!draw(holder, view, () => view && sheet(view))) return;
  if (!view) return wasOpen && $("compose").querySelector("textarea")?.focus();
  holder.querySelector(".scroll").scrollTop = scrolled;
  holder.querySelector(".invalid")?.scrollIntoView({ block: "nearest" });
  if (!holder.contains(document.activeElement))
    (holder.querySelector("[autofocus]") ?? holder.querySelector(".sheet")).focus();
}

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && shown && !document.querySelector("dialog[open]")) close(shown, true);
});

// A list of messages, and the box to write one in.
import { attachment, blocks } from "./blocks.js";
import { draw, h } from "./dom.js";
import { ask, openMenu } from "./popups.js";
import { act, go, nameOf, state } from "./session.js";
import { asTyped, mrkdwn } from "./text.js";

const AVATAR_COLOURS = 6;
const NEAR_THE_END = 80;

const dateOf = ({ ts }) => new Date(Number(ts) * 1000);
const dayOf = (message) =>
  dateOf(message).toLocaleDateString([], { weekday: "long", month: "long", day: "numeric" });

export function avatar(userId) {
  if (userId === state.bot.id) return h("img.avatar", { src: "/static/icon.svg", alt: "" });
  const colour = state.people.findIndex(({ id }) => id === userId) % AVATAR_COLOURS;
  return h(`.avatar.colour-${colour}`, { "aria-hidden": true }, nameOf(userId)[0].toUpperCase());
}

async function edit({ channel, ts, text }) {
  const body = h("textarea.field", { value: asTyped(text), rows: 4, "aria-label": "Message" });
  if (await ask({ title: "Edit message", body, yes: "Save" }))
    act({ do: "edit", channel, ts, text: body.value });
}

function tools(message) {
  const { channel, ts } = message;
  const shortcuts = state.shortcuts.map(({ name, callback_id }) => ({
    label: name,
    description: state.bot.name,
    pick: () => act({ do: "shortcut", channel, ts, callback_id }),
  }));
  const own = [
    { label: "Edit message", pick: () => edit(message) },
    { label: "Delete message", pick: () => act({ do: "delete", channel, ts }) },
  ];
  const entries = [
    { label: "Reply in thread", pick: () => go({ channel, thread: message.thread_ts ?? ts }) },
    ...(message.user === state.user ? own : []),
    ...shortcuts,
  ];
  const onclick = ({ currentTarget }) => openMenu(currentTarget, () => entries);
  return h("button.icon.tools", { "aria-label": "More actions", onclick }, "⋮");
}

function byline(message) {
  const outsider = state.people.find(({ id }) => id === message.user)?.outsider;
  const badge = message.bot_id ? "APP" : outsider && "EXTERNAL";
  return h(
    ".byline",
    null,
    h("strong", null, nameOf(message.user)),
    badge && h("span.badge", null, badge),
    h("time", null, dateOf(message).toLocaleTimeString([], { timeStyle: "short" })),
    message.edited && !message.bot_id && h("small", null, "(edited)"),
    message.ephemeral && h("small", null, "Only visible to you"),
  );
}

function article(message, inThread) {
  const { channel, ts, reply_count: count } = message;
  const onclick = () => go({ channel, thread: ts });
  const replies = count === 1 ? "1 reply" : `${count} replies`;
  return h(
    message.ephemeral ? "article.ephemeral" : "article",
    null,
    avatar(message.user),
    h(
      ".content",
      null,
      byline(message),
      message.blocks ? blocks(message) : mrkdwn(message.text, !message.bot_id),
      message.files?.map(attachment),
      count && !inThread && h("button.link", { onclick }, replies),
    ),
    !message.ephemeral && tools(message),
  );
}

const rowsOf = new WeakMap();

/** Each message is drawn again only when it has changed. `onEarlier` loads older ones. */
export function drawMessages(list, messages, { where, inThread = false, onEarlier }) {
  const before = rowsOf.get(list);
  const rows = before?.where === where ? before.rows : new Map();
  const fromEnd = rows.size ? list.scrollHeight - list.scrollTop - list.clientHeight : 0;
  const grewUpwards = rows.size && messages.length && !rows.has(messages[0].ts);
  rowsOf.set(list, { where, rows });
  const wanted = messages.map((message, index) => {
    const row = rows.get(message.ts) ?? h("div");
    const newDay = !inThread && (!index || dayOf(messages[index - 1]) !== dayOf(message));
    const earlier = !index && onEarlier;
    rows.set(message.ts, row);
    draw(row, [message, newDay, Boolean(earlier)], () => [
      earlier && h("button.link.earlier", { onclick: earlier }, "Show earlier messages"),
      newDay && h(".day", null, h("span", null, dayOf(message))),
      article(message, inThread),
    ]);
    return row;
  });
  [...list.children].filter((row) => !wanted.includes(row)).forEach((row) => row.remove());
  wanted.forEach(
    (row, at) => list.children[at] === row || list.insertBefore(row, list.children[at]),
  );
  if (fromEnd < NEAR_THE_END) {
    const toEnd = () => (list.scrollTop = list.scrollHeight);
    list.querySelectorAll("figure img").forEach((picture) => (picture.onload = toEnd));
    toEnd();
  } else if (grewUpwards) list.scrollTop = list.scrollHeight - list.clientHeight - fromEnd;
}

export function composer(placeholder, where, list) {
  const hints = h(".hints");
  const box = h("textarea", { placeholder, "aria-label": placeholder, rows: 1, oninput: hint });

  function hint() {
    const typed = where.thread ? "" : box.value.split(" ")[0];
    const fitting = state.commands.filter(({ command }) => typed && command.startsWith(typed));
    hints.replaceChildren(
      ...fitting.map(({ command, usage_hint = "", description }) =>
        h("div", null, h("strong", null, command), ` ${usage_hint}`, h("small", null, description)),
      ),
    );
  }

  async function send(event) {
    event.preventDefault();
    const text = box.value.trim();
    if (!text) return;
    box.value = "";
    hint();
    list.scrollTop = list.scrollHeight;
    await act({ do: "say", text, ...where });
  }

  box.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) send(event);
  };
  const button = h("button.send", { "aria-label": "Send" }, "➤");
  return h("form.composer", { onsubmit: send }, hints, box, button);
}

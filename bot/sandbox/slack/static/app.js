// The frame: sidebar, heading, and which of Home, messages and a thread are on show.
import { blocks } from "./blocks.js";
import { $, draw, h } from "./dom.js";
import { avatar, composer, drawMessages } from "./messages.js";
import { drawModal } from "./modal.js";
import { ask } from "./popups.js";
import { act, channelOf, follow, go, place, state } from "./session.js";

const MORE_MESSAGES = 200;

const lastSeen = new Map();
let openedTab = null;

const titleOf = ({ kind, name }) =>
  kind === "im" ? state.bot.name : `${kind === "group" ? "🔒" : "#"} ${name}`;

const dmOf = (user) => `D${user.slice(1)}`;

// The address knows a newly chosen user before the sidebar is drawn for them.
const ownIdOf = ({ id, kind }) => (kind === "im" ? dmOf(place().user ?? state.user) : id);

function enter(channel, tab) {
  $("workspace").classList.remove("choosing");
  go({ channel, tab, thread: null, limit: null });
}

function isUnread({ id, latest }) {
  const key = `${state.user} ${id}`;
  const onShow = id === state.channel && place().tab !== "home";
  if (onShow || !lastSeen.has(key)) lastSeen.set(key, latest);
  return latest > lastSeen.get(key);
}

function drawSidebar() {
  draw($("user"), state.people, () =>
    state.people.map(({ id, name, outsider }) =>
      h("option", { value: id }, outsider ? `${name} (external)` : name),
    ),
  );
  $("user").value = state.user;

  const channels = state.channels.map((each) => ({
    ...each,
    latest: null,
    unread: isUnread(each),
  }));
  const entry = (channel) =>
    h(
      channel.unread ? "button.place.unread" : "button.place",
      { "aria-current": channel.id === state.channel, onclick: () => enter(ownIdOf(channel)) },
      channel.kind === "im" && avatar(state.bot.id),
      titleOf(channel),
      channel.shared && h("span.badge", null, "SHARED"),
    );
  draw($("places"), [channels, state.channel], () => [
    h("h2", null, "Channels"),
    channels.filter(({ kind }) => kind !== "im").map(entry),
    h("h2", null, "Apps"),
    channels.filter(({ kind }) => kind === "im").map(entry),
  ]);

  const { refusals } = state;
  const list = () =>
    h(
      "ul",
      null,
      refusals.map((text) => h("li", null, text)),
    );
  const onclick = () => ask({ title: "What Slack would refuse", body: list(), no: "Close" });
  draw(
    $("refusals"),
    refusals,
    () =>
      refusals.length && h("button.place", { onclick }, `⚠ ${refusals.length} refused by Slack`),
  );
}

function drawHeading(channel, tab) {
  const tabButton = (name, label) =>
    h(
      "button",
      { role: "tab", "aria-selected": name === tab, onclick: () => enter(channel.id, name) },
      label,
    );
  draw($("heading"), [channel.id, tab], () => [
    h("h2", null, titleOf(channel)),
    tab &&
      h(".tabs", { role: "tablist" }, tabButton("home", "Home"), tabButton("messages", "Messages")),
  ]);
}

function drawConversation(channel, where) {
  const thread = state.thread[0]?.ts;
  const placeholder = `Message ${titleOf(channel).replace("# ", "#")}`;
  $("thread").hidden = !thread;
  draw($("compose"), where, () => composer(placeholder, { channel: channel.id }, $("messages")));
  draw($("compose-reply"), [where, thread], () =>
    composer("Reply…", { channel: channel.id, thread }, $("replies")),
  );

  // The lists come last: they scroll to their ends, and need their final size for that.
  const limit = state.messages.length + MORE_MESSAGES;
  const onEarlier = state.has_earlier && (() => go({ limit }));
  drawMessages($("messages"), state.messages, { where, onEarlier });
  drawMessages($("replies"), state.thread, { where: `${where} ${thread}`, inThread: true });
}

function render() {
  const channel = channelOf(state.channel);
  const tab = channel.kind === "im" ? (place().tab ?? "messages") : null;
  const where = `${state.user} ${channel.id} ${tab}`;
  if (tab && where !== openedTab) act({ do: "open_home", tab });
  openedTab = where;

  $("home").hidden = tab !== "home";
  $("messages").hidden = $("compose").hidden = tab === "home";
  drawSidebar();
  drawHeading(channel, tab);
  draw($("home"), state.home, () =>
    state.home ? blocks(state.home) : h("p.faint", null, "The app has put nothing here yet."),
  );
  drawConversation(channel, where);
  drawModal();
}

$("user").onchange = ({ target }) => {
  const inDm = channelOf(state.channel).kind === "im";
  $("workspace").classList.remove("choosing");
  go({ user: target.value, channel: inDm ? dmOf(target.value) : state.channel });
};
$("show-sidebar").onclick = () => $("workspace").classList.toggle("choosing");
$("close-thread").onclick = () => go({ thread: null });
follow(render);

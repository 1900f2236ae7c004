// Slack's text objects: plain_text, mrkdwn and rich text.
import { h } from "./dom.js";
import { channelOf, nameOf, state } from "./session.js";

const SHORTCODE = /:[\w+-]+:/g;
const INLINE = new RegExp(
  [
    "`(?<code>[^`\\n]+)`",
    "<(?<bracket>[^<>\\n]+)>",
    "(?<![\\p{L}\\p{N}])(?<mark>[*_~])(?<marked>(?:<[^<>\\n]+>|[^<\\n])+?)\\k<mark>(?![\\p{L}\\p{N}])",
    "(?<url>https?://[^\\s<>]*[\\w/=])",
    "(?<![\\p{L}\\p{N}])(?<everyone>@(?:here|channel|everyone))\\b",
  ].join("|"),
  "gu",
);
const MARKS = { "*": "strong", _: "em", "~": "s" };
const STYLES = { bold: "strong", italic: "em", strike: "s", code: "code" };

const decode = (text) =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
const withEmoji = (text) => text.replace(SHORTCODE, (code) => state.emoji[code] ?? code);
const mention = (label) => h("span.mention", null, label);
const channelName = (id) => `#${channelOf(id)?.name ?? "private-channel"}`;

export const isWebAddress = (url) => /^(https?:\/\/|mailto:)/i.test(url);

function link(url, label) {
  if (!isWebAddress(url)) return label;
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label);
}

/** What stands between angle brackets: its label, and its address if it is a link. */
function bracket(content) {
  const [target, ...rest] = content.split("|");
  const label = decode(rest.join("|"));
  if (target[0] === "@") return { label: `@${nameOf(target.slice(1))}` };
  if (target[0] === "#") return { label: channelName(target.slice(1)) };
  if (target.startsWith("!date^")) return { label, url: "" };
  if (target[0] === "!") return { label: label || `@${target.slice(1)}` };
  return { label: label || decode(target), url: decode(target) };
}

/** Markup as its author typed it. */
export const asTyped = (markup) =>
  markup
    .split(/<([^<>]+)>/)
    .map((piece, index) => (index % 2 ? bracket(piece).label : decode(piece)))
    .join("");

function token({ code, bracket: content, mark, marked, url, everyone }, verbatim) {
  if (code) return h("code", null, asTyped(code));
  if (mark) return h(MARKS[mark], null, inline(marked, verbatim));
  if (url) return verbatim ? decode(url) : link(decode(url), decode(url));
  if (everyone) return verbatim ? everyone : mention(everyone);
  const named = bracket(content);
  return "url" in named ? link(named.url, named.label) : mention(named.label);
}

function inline(text, verbatim) {
  const nodes = [];
  let position = 0;
  for (const match of text.matchAll(INLINE)) {
    nodes.push(withEmoji(decode(text.slice(position, match.index))), token(match.groups, verbatim));
    position = match.index + match[0].length;
  }
  return [...nodes, withEmoji(decode(text.slice(position)))];
}

function paragraphs(text, verbatim) {
  return text.split(/((?:^(?:>|&gt;).*\n?)+)/m).map((piece, index) => {
    if (index % 2 === 0) return inline(piece, verbatim);
    return h("blockquote", null, inline(piece.replace(/^(>|&gt;) ?/gm, ""), verbatim));
  });
}

export function mrkdwn(text, verbatim = false) {
  const pieces = text.split(/```\n?([^]+?)\n?```\n?/);
  const nodes = pieces.map((piece, index) =>
    index % 2 ? h("pre", null, asTyped(piece)) : paragraphs(piece, verbatim),
  );
  return h(".text", { dir: "auto" }, nodes);
}

export const plain = (object) =>
  !object ? "" : object.emoji === false ? object.text : withEmoji(object.text);

export function textObject(object) {
  if (!object) return null;
  if (object.type === "mrkdwn") return mrkdwn(object.text, object.verbatim);
  return h(".text", { dir: "auto" }, plain(object));
}

const RICH = {
  text: ({ text }) => text,
  link: ({ url, text }) => link(url, text ?? url),
  user: ({ user_id }) => mention(`@${nameOf(user_id)}`),
  channel: ({ channel_id }) => mention(channelName(channel_id)),
  emoji: ({ name }) => withEmoji(`:${name}:`),
  rich_text: ({ elements }) => h(".text", null, elements.map(richText)),
  rich_text_section: ({ elements }) => h("div", { dir: "auto" }, elements.map(richText)),
  rich_text_quote: ({ elements }) => h("blockquote", { dir: "auto" }, elements.map(richText)),
  rich_text_preformatted: ({ elements }) => h("pre", null, elements.map(richText)),
  rich_text_list: ({ elements, style, offset = 0 }) =>
    h(
      style === "ordered" ? "ol" : "ul",
      { start: offset + 1 },
      elements.map((item) => h("li", null, richText(item))),
    ),
};

export function richText(element) {
  const styles = Object.keys(STYLES).filter((name) => element.style?.[name] === true);
  return styles.reduce((node, name) => h(STYLES[name], null, node), RICH[element.type](element));
}

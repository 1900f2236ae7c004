// Block Kit's layout blocks.
import { control } from "./controls.js";
import { h } from "./dom.js";
import { plain, richText, textObject } from "./text.js";

/** The page loads nothing from elsewhere, so an outside image shows as its description. */
function image({ slack_file, image_url, alt_text }) {
  const source = slack_file?.id ? `/files/${slack_file.id}` : (slack_file?.url ?? image_url);
  const own = slack_file ? new URL(source, location).pathname : null;
  return own ? h("img", { src: own, alt: alt_text }) : h("span.no-image", null, alt_text);
}

function section(block, surface) {
  const { text, fields, accessory } = block;
  const extra =
    accessory && (accessory.type === "image" ? image : control)(accessory, block, surface);
  const stacked = /checkboxes|radio|multi/.test(accessory?.type);
  return h(
    stacked ? ".section.stacked" : ".section",
    null,
    h(".main", null, textObject(text), fields && h(".fields", null, fields.map(textObject))),
    extra && h(".accessory", null, extra),
  );
}

function input(block, surface) {
  const error = surface.errors?.[block.block_id];
  return h(
    error ? ".input.invalid" : ".input",
    null,
    h(".label", null, plain(block.label), block.optional && h("span.faint", null, " (optional)")),
    control(block.element, block, surface),
    error && h(".error", { role: "alert" }, error),
    block.hint && h("small", null, plain(block.hint)),
  );
}

const BLOCKS = {
  section,
  input,
  rich_text: richText,
  divider: () => h("hr"),
  header: ({ text }) => h("h3", null, plain(text)),
  image: (block) => h("figure", null, h("figcaption", null, plain(block.title)), image(block)),
  context: ({ elements }) =>
    h(
      ".context",
      null,
      elements.map((each) => (each.type === "image" ? image(each) : textObject(each))),
    ),
  actions: (block, surface) =>
    h(
      ".actions",
      null,
      block.elements.map((each) => control(each, block, surface)),
    ),
};

export const blocks = (surface) =>
  h(
    ".blocks",
    null,
    surface.blocks.map((block) => BLOCKS[block.type](block, surface)),
  );

export function attachment({ id, title, mimetype }) {
  if (!mimetype.startsWith("image/"))
    return h("a", { href: `/files/${id}`, download: title }, title);
  return BLOCKS.image({ slack_file: { id }, alt_text: title, title: { text: title } });
}

// Block Kit's interactive elements.
import { h } from "./dom.js";
import { ask, openMenu } from "./popups.js";
import { act, channelOf, nameOf, state } from "./session.js";
import { isWebAddress, plain, textObject } from "./text.js";

function confirmed({ confirm }) {
  return ask({
    title: plain(confirm.title) || "Are you sure?",
    body: textObject(confirm.text),
    yes: plain(confirm.confirm) || "Yes",
    no: plain(confirm.deny) || "Cancel",
    style: confirm.style,
  });
}

function visit(url) {
  if (url && isWebAddress(url)) window.open(url, "_blank", "noopener");
}

const choice = (option, pick) => ({
  label: plain(option.text),
  description: plain(option.description),
  pick: () => pick(option),
});

const matching = (entries, query) =>
  entries.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase()));

async function entriesOf({ element, ids }, query, pick) {
  const named = { users_select: state.people, conversations_select: state.channels }[element.type];
  if (named) {
    const options = named.map(({ id, name }) => ({ text: { text: name }, value: id }));
    return matching(
      options.map((option) => choice(option, pick)),
      query,
    );
  }
  if (element.type.endsWith("external_select")) {
    const least = element.min_query_length ?? 3;
    if (query.length < least) return [{ label: `Type at least ${least} characters` }];
    return grouped(await act({ ...ids, do: "search", query }), "", pick);
  }
  return grouped(element, query, pick);
}

function grouped(menu, query, pick) {
  return (menu.option_groups ?? [menu]).flatMap((group) => {
    const entries = matching(
      (group.options ?? []).map((option) => choice(option, pick)),
      query,
    );
    return group.label && entries.length ? [{ label: plain(group.label) }, ...entries] : entries;
  });
}

function menuButton(control, shown, pick) {
  const onclick = ({ currentTarget }) =>
    openMenu(currentTarget, (query) => entriesOf(control, query, pick), { searchable: true });
  const placeholder = plain(control.element.placeholder) || "Select an item";
  const label = control.label || placeholder;
  const properties = { ...control.common, role: "combobox", "aria-label": label, onclick };
  return h(
    "button.select",
    properties,
    h(shown ? "span" : "span.faint", null, shown || placeholder),
  );
}

function select(control) {
  const { selected_option, selected_user, selected_conversation } = control.held;
  const name = selected_user ? nameOf(selected_user) : channelOf(selected_conversation)?.name;
  const shown = name ?? plain(selected_option?.text);
  return menuButton(control, shown, ({ value }) => control.send({ do: "choose", value }));
}

function multiSelect(control) {
  const chosen = control.held.selected_options;
  const others = (value) => chosen.map((option) => option.value).filter((each) => each !== value);
  const tick = (values) => control.send({ do: "tick", values });
  const chips = chosen.map(({ text, value }) => {
    const remove = { "aria-label": `Remove ${text.text}`, onclick: () => tick(others(value)) };
    return h("span.chip", null, plain(text), h("button", remove, "✕"));
  });
  const add = ({ value }) => tick([...others(value), value]);
  return h(".multi", null, chips, menuButton(control, "", add));
}

function ticks({ element, held, common, send, label }) {
  const many = element.type === "checkboxes";
  const chosen = held.selected_options ?? [held.selected_option];
  const name = crypto.randomUUID();
  const boxes = element.options.map(({ value }) =>
    h("input", {
      type: many ? "checkbox" : "radio",
      name,
      value,
      checked: chosen.some((option) => option?.value === value),
      "data-key": `${common["data-key"]} ${value}`,
    }),
  );
  async function onchange({ target }) {
    const values = boxes.filter((box) => box.checked).map((box) => box.value);
    const sent = await send(many ? { do: "tick", values } : { do: "choose", value: target.value });
    if (!sent) boxes.forEach((box) => (box.checked = chosen.some((o) => o?.value === box.value)));
  }
  const rows = element.options.map(({ text, description }, index) => {
    const more = description && h("small", null, textObject(description));
    return h("label", null, boxes[index], h("div", null, textObject(text), more));
  });
  return h(".ticks", { role: "group", "aria-label": label, onchange }, rows);
}

function textInput({ element, held, common, send, label }) {
  const fill = (text, enter) => send({ do: "fill", text, enter });
  return h(element.multiline ? "textarea.field" : "input.field", {
    ...common,
    "aria-label": label,
    value: held.value ?? "",
    placeholder: plain(element.placeholder),
    rows: element.multiline ? 4 : null,
    oninput: ({ target }) => fill(target.value, false),
    onkeydown: ({ key, target }) => {
      if (key === "Enter" && !element.multiline) fill(target.value, true);
    },
  });
}

function button({ element, common, send }) {
  const onclick = async () => (await send({ do: "press" })) && visit(element.url);
  const properties = { ...common, "aria-label": element.accessibility_label, onclick };
  return h(`button.button.${element.style ?? ""}`, properties, plain(element.text));
}

function overflow({ element, common, send }) {
  const pick = async ({ value, url }) => (await send({ do: "choose", value })) && visit(url);
  const onclick = ({ currentTarget }) =>
    openMenu(currentTarget, () => element.options.map((option) => choice(option, pick)));
  return h("button.button", { ...common, "aria-label": "More options", onclick }, "⋯");
}

function datepicker({ element, held, common, send, label }) {
  return h("input.field.date", {
    ...common,
    type: "date",
    "aria-label": label || plain(element.placeholder) || "Date",
    value: held.selected_date ?? "",
    onchange: ({ target: { value } }) => value && send({ do: "choose", value }),
  });
}

function fileInput({ element, held, common, send, label }) {
  function onchange({ target: { files: [file] } }) {
    const reader = new FileReader();
    reader.onload = () =>
      send({ do: "attach", name: file.name, content: reader.result.split("base64,")[1] ?? "" });
    if (file) reader.readAsDataURL(file);
  }
  const accept = element.filetypes?.map((type) => `.${type}`).join();
  const picker = h("input", { ...common, type: "file", hidden: true, accept, "aria-label": label, onchange });
  const choose = h("button.button", { type: "button", onclick: () => picker.click() }, "Upload file");
  return h("div", null, picker, choose, " ", held.files?.[0].name);
}

const CONTROLS = {
  file_input: fileInput,
  button,
  overflow,
  datepicker,
  static_select: select,
  external_select: select,
  users_select: select,
  conversations_select: select,
  multi_static_select: multiSelect,
  multi_external_select: multiSelect,
  checkboxes: ticks,
  radio_buttons: ticks,
  plain_text_input: textInput,
};

/** `surface` is a view or a message. */
export function control(element, block, surface) {
  const where = surface.ts ? { channel: surface.channel, ts: surface.ts } : { hash: surface.hash };
  const ids = { ...where, block_id: block.block_id, action_id: element.action_id };
  async function send(action) {
    const agreed = !element.confirm || (await confirmed(element));
    if (agreed) act({ ...ids, ...action });
    return agreed;
  }
  return CONTROLS[element.type]({
    element,
    ids,
    send,
    label: plain(block.label) || null,
    held: surface.state.values[block.block_id]?.[element.action_id],
    common: {
      "data-key": `${block.block_id} ${element.action_id}`,
      autofocus: element.focus_on_load,
    },
  });
}

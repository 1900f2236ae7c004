"""Block Kit's fields and limits, as Slack documents them. Unknown fields are refused."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


def _length(most: int, least: int = 1) -> Any:
    return Field(min_length=least, max_length=most)


def _text_of(most: int) -> Any:
    """Each place has its own limit for the text objects in it. An emoji may count twice."""

    def check(value: "PlainText | Mrkdwn") -> "PlainText | Mrkdwn":
        if len(value.text.encode("utf-16-le")) > 2 * most:
            raise ValueError(f"must be less than {most + 1} characters")
        return value

    return AfterValidator(check)


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class PlainText(Part):
    type: Literal["plain_text"]
    text: Annotated[str, _length(3000)]
    emoji: bool = True


class Mrkdwn(Part):
    type: Literal["mrkdwn"]
    text: Annotated[str, _length(3000)]
    verbatim: bool = False


BY_TYPE = Field(discriminator="type")
Id = Annotated[str, _length(255)]
Url = Annotated[str, _length(3000), Field(pattern=r"^\w+:\S+$")]
Text = Annotated[PlainText | Mrkdwn, BY_TYPE]
Placeholder = Annotated[PlainText, _text_of(150)]


class Confirm(Part):
    title: Annotated[PlainText, _text_of(100)] | None = None
    text: Annotated[Text, _text_of(300)]
    confirm: Annotated[PlainText, _text_of(30)] | None = None
    deny: Annotated[PlainText, _text_of(30)] | None = None
    style: Literal["primary", "danger"] | None = None


class Option(Part):
    text: Annotated[PlainText, _text_of(75)]
    value: Annotated[str, _length(150)]
    description: Annotated[PlainText, _text_of(75)] | None = None


class OverflowOption(Option):
    url: Url | None = None


class TickOption(Part):
    """Only checkboxes and radio buttons take mrkdwn."""

    text: Annotated[Text, _text_of(75)]
    value: Annotated[str, _length(150)]
    description: Annotated[Text, _text_of(75)] | None = None


class OptionGroup(Part):
    label: Annotated[PlainText, _text_of(75)]
    options: Annotated[list[Option], _length(100)]


class Suggestions(Part):
    """An app's answer to a search in an external select."""

    options: Annotated[list[Option], _length(100, 0)] | None = None
    option_groups: Annotated[list[OptionGroup], _length(100, 0)] | None = None


class Control(Part):
    action_id: Id | None = None
    confirm: Confirm | None = None


class Button(Control):
    type: Literal["button"]
    text: Annotated[PlainText, _text_of(75)]
    value: Annotated[str, _length(2000)] | None = None
    url: Url | None = None
    style: Literal["primary", "danger"] | None = None
    accessibility_label: Annotated[str, _length(75)] | None = None


class Overflow(Control):
    type: Literal["overflow"]
    options: Annotated[list[OverflowOption], _length(5)]


class Checkboxes(Control):
    type: Literal["checkboxes"]
    options: Annotated[list[TickOption], _length(10)]
    initial_options: Annotated[list[TickOption], _length(10)] | None = None
    focus_on_load: bool = False


class RadioButtons(Control):
    type: Literal["radio_buttons"]
    options: Annotated[list[TickOption], _length(10)]
    initial_option: TickOption | None = None
    focus_on_load: bool = False


class Menu(Control):
    placeholder: Placeholder | None = None
    focus_on_load: bool = False


class StaticMenu(Menu):
    options: Annotated[list[Option], _length(100)] | None = None
    option_groups: Annotated[list[OptionGroup], _length(100)] | None = None


class StaticSelect(StaticMenu):
    type: Literal["static_select"]
    initial_option: Option | None = None


class MultiStaticSelect(StaticMenu):
    type: Literal["multi_static_select"]
    initial_options: Annotated[list[Option], _length(100)] | None = None
    max_selected_items: Annotated[int, Field(ge=1)] | None = None


class ExternalSelect(Menu):
    type: Literal["external_select"]
    min_query_length: Annotated[int, Field(ge=0)] = 3
    initial_option: Option | None = None


class MultiExternalSelect(Menu):
    type: Literal["multi_external_select"]
    min_query_length: Annotated[int, Field(ge=0)] = 3
    initial_options: Annotated[list[Option], _length(100)] | None = None
    max_selected_items: Annotated[int, Field(ge=1)] | None = None


class UsersSelect(Menu):
    type: Literal["users_select"]
    initial_user: Id | None = None


class ConversationsSelect(Menu):
    type: Literal["conversations_select"]
    initial_conversation: Id | None = None


class DatePicker(Menu):
    type: Literal["datepicker"]
    initial_date: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$")] | None = None


class DispatchConfig(Part):
    trigger_actions_on: list[Literal["on_enter_pressed", "on_character_entered"]]


class TextInput(Part):
    type: Literal["plain_text_input"]
    action_id: Id | None = None
    placeholder: Placeholder | None = None
    initial_value: Annotated[str, _length(3000, 0)] | None = None
    multiline: bool = False
    min_length: Annotated[int, Field(ge=0, le=3000)] = 0
    max_length: Annotated[int, Field(ge=1, le=3000)] = 3000
    dispatch_action_config: DispatchConfig | None = None
    focus_on_load: bool = False


class FileInput(Part):
    type: Literal["file_input"]
    action_id: Id | None = None
    filetypes: list[str] | None = None
    max_files: Annotated[int, Field(ge=1, le=10)] = 10


class SlackFile(Part):
    id: Annotated[str, Field(pattern=r"^F[A-Z0-9]{8,}$")] | None = None
    url: Url | None = None


class Image(Part):
    type: Literal["image"]
    alt_text: Annotated[str, _length(2000)]
    image_url: Url | None = None
    slack_file: SlackFile | None = None


class Style(Part):
    bold: bool = False
    italic: bool = False
    strike: bool = False
    code: bool = False


class RichWords(Part):
    type: Literal["text"]
    text: Annotated[str, Field(min_length=1)]
    style: Style | None = None


class RichLink(Part):
    type: Literal["link"]
    url: Url
    text: str | None = None
    style: Style | None = None


class RichUser(Part):
    type: Literal["user"]
    user_id: Id
    style: Style | None = None


class RichChannel(Part):
    type: Literal["channel"]
    channel_id: Id
    style: Style | None = None


class RichEmoji(Part):
    type: Literal["emoji"]
    name: Id
    unicode: str | None = None


Inline = Annotated[RichWords | RichLink | RichUser | RichChannel | RichEmoji, BY_TYPE]


class RichSection(Part):
    type: Literal["rich_text_section"]
    elements: list[Inline]


class RichBox(Part):
    type: Literal["rich_text_quote", "rich_text_preformatted"]
    elements: list[Inline]
    border: int = 0


class RichList(Part):
    type: Literal["rich_text_list"]
    style: Literal["bullet", "ordered"]
    elements: list[RichSection]
    indent: int = 0
    offset: int = 0
    border: int = 0


Select = StaticSelect | ExternalSelect | UsersSelect | ConversationsSelect
Picker = Select | DatePicker | Checkboxes | RadioButtons
MultiSelect = MultiStaticSelect | MultiExternalSelect


class Block(Part):
    block_id: Id | None = None


class Section(Block):
    type: Literal["section"]
    text: Annotated[Text, _text_of(3000)] | None = None
    fields: Annotated[list[Annotated[Text, _text_of(2000)]], _length(10)] | None = None
    accessory: Annotated[Button | Overflow | Picker | MultiSelect | Image, BY_TYPE] | None = None
    expand: bool = False


class Header(Block):
    type: Literal["header"]
    text: Annotated[PlainText, _text_of(150)]


class Divider(Block):
    type: Literal["divider"]


class Context(Block):
    type: Literal["context"]
    elements: Annotated[list[Annotated[PlainText | Mrkdwn | Image, BY_TYPE]], _length(10)]


class Actions(Block):
    type: Literal["actions"]
    elements: Annotated[list[Annotated[Button | Overflow | Picker, BY_TYPE]], _length(25)]


class Input(Block):
    type: Literal["input"]
    label: Annotated[PlainText, _text_of(2000)]
    element: Annotated[TextInput | FileInput | Picker | MultiSelect, BY_TYPE]
    hint: Annotated[PlainText, _text_of(2000)] | None = None
    optional: bool = False
    dispatch_action: bool = False


class ImageBlock(Block, Image):
    title: Annotated[PlainText, _text_of(2000)] | None = None


class RichText(Block):
    type: Literal["rich_text"]
    elements: list[Annotated[RichSection | RichBox | RichList, BY_TYPE]]


AnyBlock = Annotated[
    Section | Header | Divider | Context | Actions | Input | ImageBlock | RichText, BY_TYPE
]


class MessageBlocks(Part):
    blocks: Annotated[list[AnyBlock], _length(50, 0)]


class View(Part):
    blocks: Annotated[list[AnyBlock], _length(100, 0)]
    private_metadata: Annotated[str, _length(3000, 0)] = ""
    callback_id: Annotated[str, _length(255, 0)] = ""
    external_id: Annotated[str, _length(255, 0)] = ""


class Home(View):
    type: Literal["home"]


class Modal(View):
    type: Literal["modal"]
    title: Annotated[PlainText, _text_of(24)]
    submit: Annotated[PlainText, _text_of(24)] | None = None
    close: Annotated[PlainText, _text_of(24)] | None = None
    clear_on_close: bool = False
    notify_on_close: bool = False


class AnyView(Part):
    view: Annotated[Modal | Home, BY_TYPE]

"""A small Bolt app that uses every block and element."""

import base64
import re

from tests.bot.sandbox.slack.bolt import (
    actions,
    app_of,
    button,
    control,
    field,
    modal,
    option,
    plain,
    section,
)

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
INTENTS = [f"intent_{number:03}" for number in range(150)]
CONFIRM = {"title": plain("Forget all?"), "text": plain("For good."), "confirm": plain("Forget")}
GROUPS = [{"label": plain("Floors"), "options": [option("ground"), option("first")]}]

FORM = modal(
    section("*3 messages* look like `book_room`", block_id="top", accessory=button("Why", "why")),
    field(
        "Right ones",
        control(
            "checkboxes", "right", "oak", "elm", initial_options=[option("oak"), option("elm")]
        ),
    ),
    field("Name", control("plain_text_input", "name"), hint=plain("Lower case")),
    field("Intent", control("external_select", "intent", min_query_length=1)),
    field("Floor", control("static_select", "floor", option_groups=GROUPS)),
    field("Days", control("multi_static_select", "days", "monday", "friday"), optional=True),
    field("Size", control("radio_buttons", "size", "small", "large"), optional=True),
    field("Since", control("datepicker", "since"), optional=True),
    field("Owner", control("users_select", "owner"), optional=True),
    title="Review",
)


def home(file_id):
    words = [{"type": "text", "text": "<b>as *typed*</b>", "style": {"bold": True}}]
    rich = [
        {"type": "rich_text_quote", "elements": words},
        {
            "type": "rich_text_list",
            "style": "bullet",
            "elements": [
                {"type": "rich_text_section", "elements": [{"type": "emoji", "name": "tada"}]}
            ],
        },
    ]
    fields = [{"type": "mrkdwn", "text": text} for text in ("*Waiting*\n42", "*Approved*\n7")]
    blocks = [
        {"type": "header", "text": plain("This week :tada:")},
        {"type": "section", "fields": fields, "accessory": control("overflow", "more", "undo")},
        {"type": "divider"},
        section("_Ask_ <@UMEMBER> in <#CGENERAL>\n> quoted\n```x &lt; 1```~gone~ snake_case_name"),
        {"type": "rich_text", "elements": rich},
        {"type": "image", "slack_file": {"id": file_id}, "alt_text": "A chart"},
        {"type": "context", "elements": [plain("Next retraining: Sunday")]},
        actions(
            button("Review", "review", style="primary"),
            button("Forget me", "forget", style="danger", confirm=CONFIRM),
        ),
    ]
    return {"type": "home", "blocks": blocks}


def showcase(slack, heard, chart=PIXEL):
    """Appends the body of each submission and plain action to `heard`."""
    app = app_of(slack)
    file_id = app.client.files_upload_v2(content=chart, filename="chart.png")["file"]["id"]

    @app.command("/autolf")
    @app.action("review")
    @app.shortcut("label_message")
    def review(ack, body, client):
        ack()
        client.views_open(trigger_id=body["trigger_id"], view=FORM)

    @app.action("why")
    def why(ack, body, client):
        ack()
        view = {"type": "modal", "title": plain("Why"), "blocks": [section("It says _room_.")]}
        client.views_push(trigger_id=body["trigger_id"], view=view)

    @app.action(re.compile(""))
    def note(ack, body):
        heard.append(body)
        ack()

    @app.options("intent")
    def suggest(ack, payload):
        ack(options=[option(name) for name in INTENTS if payload["value"] in name][:100])

    @app.view("form")
    def save(ack, body, view):
        if not view["state"]["values"]["name"]["name"]["value"].islower():
            return ack(response_action="errors", errors={"name": "Use lower case."})
        heard.append(body)
        return ack()

    @app.event("app_home_opened")
    def open_home(event, client):
        client.views_publish(user_id=event["user"], view=home(file_id))

    @app.event("app_mention")
    def answer(event, say):
        blocks = [section("Did you mean this?"), actions(button("Book a room", "meant"))]
        say("Did you mean this?", blocks=blocks, thread_ts=event["ts"])

    app.event("message")(lambda: None)
    return app

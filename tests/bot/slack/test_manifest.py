import json

import jsonschema

from bot.features import routes
from bot.slack.client import load_manifest


def test_the_manifest_fits_slacks_schema(shared):
    schema = shared / "contracts/slack-schemas/manifest.schema.1.0.0.json"
    jsonschema.Draft7Validator(json.loads(schema.read_text())).validate(load_manifest())


def test_the_app_asks_for_no_further_scope():
    assert load_manifest()["oauth_config"]["scopes"] == {
        "bot": [
            "commands",
            "chat:write",
            "app_mentions:read",
            "im:history",
            "channels:history",
            "files:read",
            "files:write",
            "users:read",
        ]
    }


def test_the_usage_hint_names_every_command():
    [command] = load_manifest()["features"]["slash_commands"]
    assert command["usage_hint"].split(" | ") == [r.usage.split()[0] for r in routes().commands]

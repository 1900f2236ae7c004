"""The payloads that one person's presses, searches and submissions send to the app."""

from bot.sandbox.slack.backend import Backend
from bot.sandbox.slack.blockkit import Element, validate_suggestions
from bot.sandbox.slack.delivery import Delivery, OnReply
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.surface import Key, Surface, View
from bot.sandbox.slack.workspace import APP_ID, TEAM_ID, Channel, Message, Person


class Interactions:
    def __init__(self, backend: Backend, person: Person) -> None:
        self.person = person
        self.workspace = backend.workspace
        self.presses = 0
        self.suggested: dict[Key, Json] = {}
        """The app's latest answer for each external select."""
        self._backend = backend

    def describe(self, channel: Channel) -> Json:
        hidden_names = {"im": "directmessage", "group": "privategroup"}
        return {"id": channel.id, "name": hidden_names.get(channel.kind, channel.name)}

    def act(self, surface: Surface, shown: Json, element: Element, fields: Json) -> Delivery:
        """`shown` is the view or message as the person saw it, which may be out of date."""
        with self.workspace.lock:
            action = _ids(element) | {"type": element.type, "action_ts": self.workspace.new_ts()}
            payload = self._context(surface, shown) | self._trigger()
            payload["actions"] = [action | fields]
            if isinstance(surface, Message):
                payload["state"] = surface.state(self.person.id)
                payload["response_url"] = self._backend.responses.new_url(
                    self.person, surface.channel, surface
                )
        return self._send("block_actions", payload)

    def search(self, surface: Surface, shown: Json, element: Element, query: str) -> Json:
        def keep(reply: Json) -> None:
            validate_suggestions(reply)
            self.suggested[element.key] = reply

        self.suggested[element.key] = {}
        if len(query) >= element.data.get("min_query_length", 3):
            with self.workspace.lock:
                payload = self._context(surface, shown) | _ids(element) | {"value": query}
            self._send("block_suggestion", payload, keep)
        return self.suggested[element.key]

    def submit(self, view: View, shown: Json) -> Delivery:
        with self.workspace.lock:
            payload = {"view": self._with_state(view, shown), "response_urls": []} | self._trigger()
            self._backend.modals.unanswered.add(view)
        return self._send(
            "view_submission",
            payload,
            lambda reply: self._backend.modals.answer_submission(self.person, view, reply),
        )

    def close(self, view: View, everything: bool) -> Delivery | None:
        stack = self.person.modals
        with self.workspace.changing():
            cleared = everything or view.definition.get("clear_on_close", False)
            first = 0 if cleared else stack.index(view)
            lowest = stack[first]
            del stack[first:]
            payload = {"view": lowest.as_json(), "is_cleared": cleared}
        if lowest.definition.get("notify_on_close"):
            return self._send("view_closed", payload)
        return None

    def shortcut(self, callback_id: str, message: Message) -> Delivery:
        self.presses += 1
        with self.workspace.lock:
            payload = self._trigger() | {
                "callback_id": callback_id,
                "action_ts": self.workspace.new_ts(),
                "channel": self.describe(message.channel),
                "message": message.as_json(),
                "message_ts": message.ts,
                "response_url": self._backend.responses.new_url(self.person, message.channel),
            }
        return self._send("message_action", payload)

    def unoffered(self, kind: str, channel: Channel, fields: Json) -> Delivery:
        with self.workspace.lock:
            url = self._backend.responses.new_url(self.person, channel)
            payload = self._trigger() | {"channel": self.describe(channel), "response_url": url}
        return self._send(kind, payload | fields)

    def _trigger(self) -> Json:
        return {"trigger_id": self._backend.modals.new_trigger(self.person)}

    def _with_state(self, view: View, shown: Json) -> Json:
        return view.as_json() if shown["hash"] == view.hash else shown

    def _context(self, surface: Surface, shown: Json) -> Json:
        if isinstance(surface, View):
            container: Json = {"type": "view", "view_id": surface.id}
            return {"container": container, "view": self._with_state(surface, shown)}
        assert isinstance(surface, Message)
        container = {
            "type": "message",
            "message_ts": surface.ts,
            "channel_id": surface.channel.id,
            "is_ephemeral": bool(surface.only_for),
        }
        if surface.thread_ts:
            container["thread_ts"] = surface.thread_ts
        context = {"container": container, "channel": self.describe(surface.channel)}
        # Slack keeps no copy of an ephemeral message, so it cannot send one.
        return context if surface.only_for else context | {"message": shown}

    def _send(self, kind: str, payload: Json, on_reply: OnReply | None = None) -> Delivery:
        name = self.person.name
        user = {"id": self.person.id, "username": name, "name": name}
        common = {
            "type": kind,
            "api_app_id": APP_ID,
            "team": {"id": TEAM_ID, "domain": "sandbox"},
            "user": user | {"team_id": self.person.team_id},
            "enterprise": {"id": grid} if (grid := self.workspace.enterprise_id) else None,
            "is_enterprise_install": False,
        }
        transport = self._backend.transport
        return transport.wait(transport.send("interactive", common | payload, on_reply))


def _ids(element: Element) -> Json:
    return {"block_id": element.block_id, "action_id": element.action_id}

"""views.*"""

from bot.sandbox.backend import Backend
from bot.sandbox.blockkit.elements import Json
from bot.sandbox.refusal import NotYet, Refusal
from bot.sandbox.surface import View


def open_modal(backend: Backend, arguments: Json) -> Json:
    backend.modals.check(arguments["view"], "modal")
    person = backend.modals.redeem(arguments["trigger_id"])
    person.modals.clear()
    return {"view": backend.modals.push(person, arguments["view"]).as_json()}


def push(backend: Backend, arguments: Json) -> Json:
    backend.modals.check(arguments["view"], "modal")
    person = backend.modals.redeem(arguments["trigger_id"])
    if not person.modals:
        raise Refusal("not_found", "no modal is open to push onto")
    return {"view": backend.modals.push(person, arguments["view"]).as_json()}


def update(backend: Backend, arguments: Json) -> Json:
    view = backend.modals.find(arguments.get("view_id"), arguments.get("external_id"))
    if view is None and "external_id" in arguments and backend.modals.unanswered:
        raise NotYet("not_found")
    if view is None:
        raise Refusal("not_found", "the view is closed, or never was open")
    return _replace(backend, view, arguments)


def publish(backend: Backend, arguments: Json) -> Json:
    workspace = backend.workspace
    if not workspace.features.get("app_home", {}).get("home_tab_enabled"):
        raise Refusal("not_enabled")
    person = workspace.person(arguments["user_id"])
    if person.home:
        return _replace(backend, person.home, arguments)
    backend.modals.check(arguments["view"], "home")
    person.home = View(workspace.new_id("V"), person.id, arguments["view"], None)
    return {"view": person.home.as_json()}


def _replace(backend: Backend, view: View, arguments: Json) -> Json:
    backend.modals.check(arguments["view"], view.definition["type"], view)
    if arguments.get("hash") not in (None, view.hash):
        raise Refusal("hash_conflict")
    backend.modals.update(view, arguments["view"])
    return {"view": view.as_json()}

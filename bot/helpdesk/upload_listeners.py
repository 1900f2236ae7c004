"""Uploading a sheet in Slack: its preview, publishing it, and undoing that."""

from slack_sdk import WebClient

from bot import jobs
from bot.helpdesk import previewing, sheet, uploading
from bot.helpdesk import upload_views as views
from bot.helpdesk.errands import errand
from bot.slack import kit, later
from bot.slack.client import granted_scopes
from bot.slack.dispatch import STALE
from bot.slack.interaction import Errand, Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from labeling.errors import InputError


def register(routes: Routes) -> None:
    routes.action("sheet_upload", offer_upload)
    routes.submit("sheet_preview", preview_upload)
    routes.submit("sheet_load", load_upload)
    routes.action("sheet_undo", undo_load)


def offer_upload(interaction: Interaction) -> Reply:
    """Slack refuses the form to an app that was installed without the scope."""

    def make(client: WebClient, _: str) -> Block:
        may_read = uploading.SCOPE in granted_scopes(client)
        return views.upload_form() if may_read else views.cannot_upload()

    return errand(interaction, views.TITLE, make)


def preview_upload(interaction: Interaction) -> Reply:
    [file], db, user = interaction.inputs["sheet"], interaction.db, interaction.user

    def fetch(client: WebClient, view_id: str) -> None:
        try:
            path = uploading.fetch(interaction.workspace, client, user, file)
        except (InputError, OSError) as error:
            failure = kit.modal(views.TITLE, [kit.section(str(error))])
            later.fill(db, view_id, lambda: failure)
        else:
            jobs.PreviewSheet(view_id, user, path.name).request(db)

    return Errand(later.one_moment(views.TITLE), fetch)


def load_upload(interaction: Interaction) -> Reply:
    workspace, user, (name, fingerprint) = (
        interaction.workspace,
        interaction.user,
        interaction.value,
    )

    def make(*_: object) -> Block:
        faq = uploading.read(workspace, user, name)
        with workspace.db.transaction():
            if views.fingerprint_of(sheet.plan(workspace, faq)) != fingerprint:
                remark = "Not published yet: the FAQ changed meanwhile."
                return previewing.preview(workspace, user, name, remark)
            changes = sheet.load(workspace, faq, user)
            load = _last_load(interaction)
        uploading.discard(workspace, user)
        return views.loaded(changes, load)

    return errand(interaction, views.TITLE, make)


def undo_load(interaction: Interaction) -> Reply:
    with interaction.db.transaction():
        if interaction.value != _last_load(interaction):
            return STALE
        sheet.take_back(interaction.workspace, interaction.user)
    return "Undone: the FAQ is as it was before the sheet."


def _last_load(interaction: Interaction) -> str:
    return kit.token(repr(sheet.last_load(interaction.db)))

"""Showing what an uploaded sheet would change."""

from bot import jobs
from bot.helpdesk import sheet, upload_views, uploading
from bot.helpdesk.rewritten import with_rewritten_rows
from bot.slack import later
from bot.slack.kit import Block
from bot.workspace import Workspace
from storage.db import answers


def preview_sheet(workspace: Workspace, job: jobs.PreviewSheet) -> str:
    def make() -> Block:
        faq = with_rewritten_rows(workspace, uploading.read(workspace, job.maintainer, job.file))
        uploading.note_matches(workspace, job.maintainer, faq.same_as)
        return preview(workspace, job.maintainer, job.file)

    later.fill(workspace.db, job.view_id, make)
    return "Showed what a sheet would change."


def preview(workspace: Workspace, user: str, name: str, remark: str = "") -> Block:
    changes = sheet.plan(workspace, uploading.read(workspace, user, name))
    left_out = sheet.note_on_left_out(workspace.db, changes)
    return upload_views.preview(name, changes, answers.by_intent(workspace.db), remark, left_out)

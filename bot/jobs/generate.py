"""Write the labeling functions afresh, if what they come from has changed."""

from bot import teacher
from bot.workspace import Workspace
from storage.db import job_queue


def run(workspace: Workspace) -> str:
    material = teacher.gather(workspace)
    if teacher.is_generated(workspace, material):
        return "nothing has changed since the labeling functions were written"
    labeler = teacher.generate(workspace, material)
    job_queue.request(workspace.db, "label")
    return (
        f"{len(labeler.functions):,} labeling functions from {len(material.data.examples):,} "
        f"examples and {len(material.pool):,} unlabelled texts"
    )

"""Takes the pictures in docs/images again, from the demo. It needs Chromium on PATH."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Locator, ViewportSize, expect, sync_playwright

from bot import jobs
from bot.insight.documents import as_html
from bot.insight.report import read_report
from bot.review import spot_checking
from bot.sandbox import Post, Sandbox, escape
from bot.sandbox.demo import SAMPLE, demo
from bot.sandbox.hosting import hosted, sandbox_workspace, wait_for_jobs
from bot.sandbox.simulation import Reviewer, answer_screen, is_review
from bot.training.data import read_training
from bot.training.retrain import train_first_model
from storage.db.values import key_of
from storage.formats.row import Row
from storage.formats.rows import read_rows
from tests.browser import FLAGS
from tests.help_desk_tour import walk
from tests.visitor import Visitor

_FIRST_WEEK = 220
_WIDE = ViewportSize(width=1100, height=760)
_PAGE = ViewportSize(width=860, height=1075)
_NARROW = ViewportSize(width=900, height=1100)


@dataclass
class Camera(Visitor):
    folder: Path

    def take(self, name: str, whole_page: bool = False) -> None:
        self.page.mouse.move(0, 0)
        path = self.folder / f"{name}.png"
        if whole_page:
            self.page.screenshot(path=path)
        else:
            # Else the page shows in the rounded corners.
            self.modal.evaluate("sheet => sheet.parentNode.style.background = 'white'")
            self.modal.evaluate("sheet => sheet.style.boxShadow = 'inset 0 0 0 1px #bbb'")
            self.modal.screenshot(path=path)

    def take_messages(self, name: str, count: int) -> None:
        """The last few of the conversation."""
        self.page.mouse.move(0, 0)
        boxes = [box for row in self.messages.all()[-count:] if (box := row.bounding_box())]
        height = boxes[-1]["y"] + boxes[-1]["height"] - boxes[0]["y"]
        self.page.screenshot(path=self.folder / f"{name}.png", clip={**boxes[0], "height": height})

    def take_step(self, name: str, _: Locator) -> None:
        if self.modal.count():
            self.take(f"desk-{name}")
        else:
            self.take_messages(f"desk-{name}", 2)

    @property
    def messages(self) -> Locator:
        return self.page.get_by_role("log").locator("article")


def tour(camera: Camera) -> None:
    camera.go_to("helpdesk")
    camera.say("/autolf review")
    camera.see("Most worth doing first")
    camera.take("first-screen")

    camera.press("Review 50 messages")
    camera.see("Spot checks")
    camera.take("spot-checks")
    camera.see("Hard cases")
    camera.modal.get_by_text("Hard cases").evaluate("heading => heading.scrollIntoView()")
    camera.take("hard-cases")

    camera.say("/autolf review reset_password")
    camera.see("✓ reset_password")
    camera.take("review", whole_page=True)

    camera.press("Save and go on")
    camera.see("Saved:")
    camera.say("/autolf history")
    camera.press("Open")
    camera.see("Take back all")
    camera.take("history")

    camera.say("/autolf intents")
    camera.press("Name it")
    camera.see("Untick")
    camera.take("new-intent")


def drafts_tour(camera: Camera) -> None:
    def open_draft(title: str) -> None:
        camera.say("/autolf bugs")
        camera.press("Open", camera.modal.locator(".section", has_text=title))
        camera.see("All drafts")

    def say_and_see(text: str, in_the_list: str) -> None:
        camera.say(text)
        camera.say("/autolf bugs")
        camera.see("Open")
        if "Read now" in camera.modal.inner_text():
            camera.press("Read now")
        camera.see(in_the_list)

    camera.go_to("portal")
    camera.say("/autolf bugs")
    camera.see("people asked")
    camera.take("drafts")
    open_draft("expense export")
    camera.take("draft")

    say_and_see("The calendar in the portal shows all my meetings one hour early", "calendar")
    open_draft("calendar")
    camera.press("Edit")
    camera.modal.get_by_role("textbox").first.fill("The calendar shows meetings one hour early")
    camera.press("Save")
    camera.see("Saved.")
    say_and_see("I expected the calendar to show my meetings in local time", "more was said")
    open_draft("calendar")
    camera.take("draft-offer")


def two_retrainings(camera: Camera, folder: Path) -> None:
    """After a careful review and then a sloppy one, in a bot of its own."""
    rows = list(read_rows(SAMPLE / "queries.jsonl"))
    truth = {key_of(row["text"]): row["intent"] for row in rows}
    with Sandbox(time_limit=60) as slack:
        limits = {"messages_per_minute": len(rows)}
        workspace = sandbox_workspace(folder, slack, SAMPLE / "nlu.yml", slack=limits)
        db, data = workspace.db, read_training(workspace).data
        train_first_model(workspace, data.examples)
        spot_checking.SEED.put(db, 0)

        def week(traffic: list[Row], reviewer: Reviewer) -> None:
            answers = reviewer.answers(truth, data.intents, Random(0))
            slack.say_all(Post(slack.member, slack.member.dm, escape(r["text"])) for r in traffic)
            wait_for_jobs(workspace, ["parse", "label"])
            slack.maintainer.command(f"/autolf review {len(traffic)}")
            screen = slack.maintainer.wait_modal(timeout=60)
            while is_review(screen):
                _, screen = answer_screen(db, slack.maintainer, screen, answers)
            screen.close()
            jobs.Retrain().request(db)
            wait_for_jobs(workspace, ["retrain", "parse", "label", "measure"])
            camera.page.goto(slack.url)
            camera.go_to("autolf")

        with hosted(workspace, slack):
            week(rows[:_FIRST_WEEK], Reviewer())
            camera.see("drawn at random", camera.messages.last)
            camera.take_messages("retraining-report", 1)
            page = as_html(read_report(workspace), with_text=False)

            week(rows[_FIRST_WEEK:], Reviewer(slips=0.5))
            camera.see("trained but not deployed", camera.messages.last)
            camera.press("Check", camera.messages.last)
            camera.see("disagree")
            camera.take("retraining-questions")
    camera.page.goto("about:blank")
    camera.page.set_viewport_size(_PAGE)
    camera.page.set_content(page)
    camera.take("report", whole_page=True)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default="docs/images")
@click.option("--only", type=click.Choice(["review", "drafts", "help-desk", "retraining"]))
def main(folder: Path, only: str | None) -> None:
    folder.mkdir(exist_ok=True)
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        camera = Camera(browser.new_page(viewport=_WIDE, locale="en-US"), folder)
        if only != "retraining":
            with demo(0) as slack:
                camera.page.goto(slack.url)
                if only in (None, "review"):
                    tour(camera)
                camera.page.set_viewport_size(_NARROW)
                if only in (None, "drafts"):
                    drafts_tour(camera)
                if only in (None, "help-desk"):
                    walk(camera, "newcomer", camera.take_step)
        if only in (None, "retraining"):
            camera.page.set_viewport_size(_WIDE)
            with TemporaryDirectory() as scratch:
                two_retrainings(camera, Path(scratch))


if __name__ == "__main__":
    main()

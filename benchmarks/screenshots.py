"""Takes the pictures in docs/images again, from the demo. It needs Chromium on PATH."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import click
from playwright.sync_api import Locator, ViewportSize, expect, sync_playwright

from bot.sandbox.demo import demo
from tests.browser import FLAGS
from tests.help_desk_tour import walk
from tests.visitor import Visitor

_WIDE = ViewportSize(width=1100, height=760)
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

    def take_step(self, name: str, part: Locator) -> None:
        """Of a conversation, only the last two messages."""
        if self.modal.count():
            self.take(f"desk-{name}")
            return
        self.page.mouse.move(0, 0)
        boxes = [box for row in part.locator("article").all()[-2:] if (box := row.bounding_box())]
        height = boxes[-1]["y"] + boxes[-1]["height"] - boxes[0]["y"]
        self.page.screenshot(
            path=self.folder / f"desk-{name}.png", clip={**boxes[0], "height": height}
        )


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


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default="docs/images")
@click.option("--only", type=click.Choice(["review", "drafts", "help-desk"]))
def main(folder: Path, only: str | None) -> None:
    folder.mkdir(exist_ok=True)
    expect.set_options(timeout=60_000)
    with demo(0) as slack, sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        camera = Camera(browser.new_page(viewport=_WIDE, locale="en-US"), folder)
        camera.page.goto(slack.url)
        if only in (None, "review"):
            tour(camera)
        camera.page.set_viewport_size(_NARROW)
        if only in (None, "drafts"):
            drafts_tour(camera)
        if only in (None, "help-desk"):
            walk(camera, "newcomer", camera.take_step)


if __name__ == "__main__":
    main()

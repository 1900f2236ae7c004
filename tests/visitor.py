"""A person at the sandbox's page, for browser tests and for the pictures in the docs."""

from dataclasses import dataclass

from playwright.sync_api import Locator, Page, expect


@dataclass
class Visitor:
    page: Page

    @property
    def modal(self) -> Locator:
        return self.page.locator("#modal .sheet")

    def go_to(self, place: str) -> None:
        self.close()
        self.page.locator("#places").get_by_role("button", name=place).click()
        expect(self.page.locator("#heading")).to_contain_text(place)

    def say(self, text: str) -> None:
        self.close()
        box = self.page.locator("#compose textarea")
        box.fill(text)
        box.press("Enter")

    def close(self) -> None:
        if self.modal.count():
            self.modal.get_by_label("Close all").click()
            expect(self.modal).to_have_count(0)

    def press(self, label: str, within: Locator | None = None) -> None:
        (within or self.modal).get_by_role("button", name=label).first.click()

    def confirm(self, label: str) -> None:
        self.press(label, self.page.get_by_role("alertdialog"))

    def pick(self, menu: Locator, option: str, typing: str = "") -> None:
        menu.click()
        self.page.keyboard.type(typing)
        self.page.get_by_role("option", name=option, exact=True).click()

    def see(self, text: str, within: Locator | None = None) -> None:
        expect(within or self.modal).to_contain_text(text)

import pytest

from bot.sandbox.demo import TEAM_CHANNEL
from bot.sandbox.hosting import hosted, sandbox_workspace

pytestmark = pytest.mark.browser


def test_from_a_sheet_to_the_next_member_getting_a_persons_reply(slack, page, tmp_path):
    from tests.help_desk_tour import walk
    from tests.visitor import Visitor

    team = slack.add_channel(TEAM_CHANNEL)
    slack.add_user("newcomer")
    workspace = sandbox_workspace(tmp_path, slack, None, helpdesk={"channel": team.id})
    with hosted(workspace, slack):
        page.goto(slack.url)
        walk(
            Visitor(page),
            "newcomer",
            lambda name, _: page.screenshot(path=tmp_path / f"{name}.png"),
        )
    assert slack.refusals == slack.stale_inputs == []

import subprocess
import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx
import pytest

from bot.sandbox.github import FakeGitHub
from bot.sandbox.gitlab import FakeGitLab
from bot.sandbox.tracker import Item
from bot.trackers import TRACKERS, GitHub, GitLab, inert
from labeling.errors import InputError

CLIENTS = {FakeGitHub: GitHub, FakeGitLab: GitLab}


@pytest.fixture(params=CLIENTS)
def service(request):
    with request.param() as service:
        yield service


def connect(service, **changes):
    settings = {"repository": service.repository, "token": service.token} | changes
    return CLIENTS[type(service)](service.api_url, **settings)


def test_an_issue_is_filed_with_its_labels_and_can_be_opened(service):
    link = connect(service).create_issue("Export <b>fails</b>", "It **hangs**.", "k", ["bug"])
    [issue] = service.issues
    assert (link.number, link.created, issue.labels) == (1, True, ["bug"])
    page = httpx.get(link.url).text
    assert "<strong>hangs</strong>" in page
    assert "&lt;b&gt;fails" in page


def test_one_key_gives_one_issue_even_at_once_and_after_it_is_closed(service):
    with ThreadPoolExecutor(3) as pool:
        links = list(pool.map(lambda _: connect(service).create_issue("T", "B", "k"), range(3)))
    service.issues[0].open = False
    service.issues += [Item(number, "Other", "") for number in range(2, 150)]
    links.append(connect(service).create_issue("T", "B", "k"))
    assert {link.number for link in links} == {1}
    assert sum(link.created for link in links) == 1
    assert connect(service).create_issue("T", "B", "another").created


def test_quoting_a_marker_does_not_keep_an_issue_from_being_filed(service):
    tracker = connect(service)
    tracker.create_issue("T", "B", "k")
    tracker.create_issue("T", inert(f"```{service.issues.pop().body}```"), "quoting")
    assert tracker.create_issue("T", "B", "k").created


def test_issues_older_than_the_draft_are_not_searched(service):
    last_year = datetime.now(UTC) - timedelta(days=365)
    service.issues += [Item(number, "Old", "", updated=last_year) for number in range(1, 500)]
    for _ in range(2):
        connect(service).create_issue("T", "B", "k", since=datetime.now(UTC))
    assert [method for method, _ in service.requests] == ["GET", "POST", "GET"]


@pytest.mark.parametrize("seconds", [0, 30], ids=["bad gateway", "time-out"])
def test_an_issue_that_was_filed_without_an_answer_is_found(service, seconds):
    service.break_next_write(takes_effect=True, seconds=seconds)
    link = connect(service, timeout=1).create_issue("T", "B", "k")
    assert (link.number, link.created, len(service.issues)) == (1, True, 1)


def test_an_issue_that_was_lost_is_filed_by_the_next_try(service):
    service.break_next_write(takes_effect=False)
    with pytest.raises(InputError, match=r"status 502\. Try again"):
        connect(service).create_issue("T", "B", "k")
    assert connect(service).create_issue("T", "B", "k").created
    assert len(service.issues) == 1


@pytest.fixture
def issue(service):
    service.issues.append(Item(7, "Export fails", "", open=False))
    return connect(service).issue(7)


def test_one_key_gives_one_comment_even_at_once_and_among_many(service, issue):
    assert (issue.title, issue.is_open) == ("Export fails", False)
    comments = service.issues[0].comments
    comments += ["earlier"] * 120
    with ThreadPoolExecutor(3) as pool:
        links = list(pool.map(lambda _: connect(service).comment(issue, "**Me**", "k"), range(3)))
    comments += ["later", None if service.name == "GitLab" else "later"] * 60
    links.append(connect(service).comment(issue, "**Me**", "k"))
    assert (len({link.url for link in links}), sum(link.created for link in links)) == (1, 1)
    assert httpx.get(links[0].url).text.count("<strong>Me</strong>") == 1
    assert connect(service).comment(issue, "B", "another").created


def test_a_comment_that_was_added_without_an_answer_is_found(service, issue):
    service.break_next_write(takes_effect=True, seconds=30)
    assert connect(service, timeout=1).comment(issue, "B", "k").created
    assert len(service.issues[0].comments) == 1


def test_a_comment_that_cannot_be_added_says_why(service, issue):
    tracker = connect(service)
    with pytest.raises(InputError, match="shows no issue 8 in office/helpdesk"):
        tracker.issue(8)
    with pytest.raises(InputError, match="is too long"):
        tracker.comment(issue, "x" * 1_000_001, "k")
    service.visibility, service.is_member, service.issues[0].locked = "public", False, True
    with pytest.raises(InputError, match="Issue 7 is locked"):
        tracker.comment(tracker.issue(7), "B", "k")
    assert service.issues[0].comments == []


def test_a_pull_request_is_not_taken_for_an_issue():
    with FakeGitHub() as service:
        service.pull_requests.append(Item(1, "T", "", branch="b"))
        with pytest.raises(InputError, match="is a pull request"):
            connect(service).issue(1)


@pytest.mark.parametrize(
    ("visibility", "public"), [("public", True), ("internal", True), ("private", False)]
)
def test_anything_wider_than_private_counts_as_public(service, visibility, public):
    service.visibility = visibility
    assert connect(service).is_public() is public


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("token", "rotated", "wrong or has expired"),
        ("repository", "office/renamed", "repository's name"),
        ("can_write", False, "write access"),
        ("has_issues", False, "switched off|may not"),
        ("requests_allowed", 1, r"rate limit is reached. Try again in \d+ s"),
        ("creations_allowed", 0, r"rate limit is reached. Try again in 6\d s"),
    ],
)
def test_a_refusal_says_what_to_do_and_not_the_token(service, setting, value, message):
    tracker, token = connect(service), service.token
    setattr(service, setting, value)
    with pytest.raises(InputError, match=message) as caught:
        tracker.create_issue("T", "B", "k")
    assert token not in "".join(traceback.format_exception(caught.value))
    assert service.issues == []


def test_a_long_title_is_cut_and_a_body_past_the_limit_is_refused(service):
    connect(service).create_issue("@all\n" + "word " * 100, "B", "k")
    assert len(service.issues[0].title) == 255
    assert "@all" not in service.issues[0].title
    with pytest.raises(InputError, match=r"(body|description) is too long"):
        connect(service).create_issue("T", "x" * 2**21, "long")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"token": ""}, "token is empty"),
        ({"token": "top\nsecret"}, "characters that no token has"),
        ({"repository": "helpdesk"}, "owner/name"),
        ({"repository": "office/../user"}, "owner/name"),
        ({"base_url": "ftp://127.0.0.1"}, "https://"),
        ({"base_url": "127.0.0.1/api"}, "https://"),
    ],
)
def test_bad_settings_are_refused_before_any_request(changes, message):
    settings = {"base_url": "http://127.0.0.1", "repository": "a/b", "token": "t"} | changes
    with pytest.raises(InputError, match=message):
        GitHub(**settings)


def test_a_wrong_address_and_a_stopped_service_are_named():
    with FakeGitHub() as service:
        with pytest.raises(InputError, match="Check the API address"):
            GitHub(service.url, service.repository, service.token).is_public()
        tracker = connect(service)
    with pytest.raises(InputError, match=r"Cannot reach GitHub at 127\.0\.0\.1"):
        tracker.is_public()


def test_a_branch_has_one_open_pull_request_that_is_kept_up_to_date(service):
    service.branches.add("autolf/examples")
    fork = Item(1, "Theirs", "", branch="autolf/examples", base="main", from_fork=True)
    service.pull_requests.append(fork)
    tracker = connect(service)
    first = tracker.open_pull_request("autolf/examples", "main", "Add 3", "Three")
    second = tracker.open_pull_request("autolf/examples", "main", "Add 5", "Five")
    assert (first.created, second.created, second.url) == (True, False, first.url)
    assert [item.title for item in service.pull_requests] == ["Theirs", "Add 5"]
    service.pull_requests[1].open = False
    assert tracker.open_pull_request("autolf/examples", "main", "Add 1", "One").created


def test_a_branch_that_was_not_pushed_is_refused(service):
    with pytest.raises(InputError, match=r"head invalid|source_branch does not exist"):
        connect(service).open_pull_request("missing", "main", "T", "B")


def test_a_git_repository_can_supply_the_branches(tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in ("init -q -b main", "commit -q --allow-empty -m start", "branch pushed"):
        subprocess.run([*git, *command.split()], check=True)
    with FakeGitHub(git_dir=tmp_path) as service:
        assert connect(service).open_pull_request("pushed", "main", "T", "B").created
        with pytest.raises(InputError, match="head invalid"):
            connect(service).open_pull_request("missing", "main", "T", "B")


def test_chat_text_runs_no_quick_action():
    with FakeGitLab() as service:
        text = "it broke\n/close\n```\n/close\n```"
        connect(service).create_issue("T", text, "raw")
        connect(service).create_issue("T", inert(text), "inert")
    assert [issue.open for issue in service.issues] == [False, True]


def test_checking_a_sound_token_creates_nothing(service):
    service.visibility = "public"
    connect(service).check_issues(["bug"])
    connect(service).check_pull_requests()
    assert service.issues == service.pull_requests == []


@pytest.mark.parametrize(
    ("setting", "value", "check", "message"),
    [
        ("can_write", False, "issues", "write access"),
        ("can_write", False, "pull requests", "write access"),
        ("archived", True, "issues", "is archived"),
        ("archived", True, "pull requests", "is archived"),
        ("has_issues", False, "issues", "Issues are switched off"),
        ("has_pull_requests", False, "pull requests", "takes no pull requests"),
    ],
)
def test_a_check_fails_where_the_real_thing_would(service, setting, value, check, message):
    service.branches.add("new")
    setattr(service, setting, value)
    tracker = connect(service)
    with pytest.raises(InputError, match=message):
        tracker.check_issues([]) if check == "issues" else tracker.check_pull_requests()
    if check == "issues":
        real_thing = partial(tracker.create_issue, "T", "B", "k")
    else:
        real_thing = partial(tracker.open_pull_request, "new", "main", "T", "B")
    with pytest.raises(InputError, match="refused"):
        real_thing()


def test_labels_that_are_dropped_are_foreseen_and_noticed(service):
    tracker = connect(service)
    assert tracker.create_issue("T", "B", "first", ["bug"]).lacks(["Bug"]) == []
    service.visibility, service.is_member = "public", False
    tracker.check_issues([])
    with pytest.raises(InputError, match=r"without their labels \(bug\)"):
        tracker.check_issues(["bug"])
    for _ in ("filed", "found again"):
        assert tracker.create_issue("T", "B", "second", ["bug"]).lacks(["bug"]) == ["bug"]


@pytest.mark.parametrize(
    ("client", "api_url", "site"),
    [
        (GitHub, "https://api.hub.invalid", "https://hub.invalid"),
        (GitHub, "https://api.corp.invalid/api/v3", "https://api.corp.invalid"),
        (GitLab, "https://lab.invalid:8443/gitlab/api/v4", "https://lab.invalid:8443"),
    ],
)
def test_git_may_give_the_token_to_the_site_of_the_api(client, api_url, site):
    login = client(api_url, "a/b", "the-secret\n").git_login()
    assert (login.site, login.token) == (site, "the-secret")
    assert "the-secret" not in repr(login)


@pytest.mark.parametrize(
    ("kind", "host", "api"),
    [
        ("github", "github.com", "https://api.github.com"),
        ("github", "code.example.org", "https://code.example.org/api/v3"),
        ("gitlab", "gitlab.com", "https://gitlab.com/api/v4"),
        ("gitlab", "code.example.org", "https://code.example.org/api/v4"),
    ],
)
def test_each_tracker_knows_where_its_api_lies(kind, host, api):
    assert TRACKERS[kind].api_on(host) == api

import pytest

from bot.nlu.rasa.upstream import BRANCH
from bot.sandbox.github import FakeGitHub
from bot.sandbox.gitlab import FakeGitLab
from tests.bot.nlu.rasa.edits import ROOM, TONER, changed_lines, replace_in
from tests.rasa import commit, git


@pytest.fixture
def remote(project, tmp_path):
    git(tmp_path, "clone", "--bare", project, "remote.git")
    git(project, "remote", "add", "origin", tmp_path / "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def colleague(remote, tmp_path):
    git(tmp_path, "clone", remote, "colleague")
    return tmp_path / "colleague"


@pytest.fixture
def forge(request, remote, monkeypatch):
    name = getattr(request, "param", "github")
    with {"github": FakeGitHub, "gitlab": FakeGitLab}[name](git_dir=remote) as fake:
        monkeypatch.setenv(f"{name.upper()}_TOKEN", fake.token)
        yield fake, {"forge": name, "api_url": fake.api_url, "repository": fake.repository}


@pytest.fixture
def nlu(connect, forge):
    return connect(deploy="pull-request", **forge[1])


@pytest.fixture
def propose(nlu):
    def propose(*added, meanwhile=lambda: None):
        examples = [*nlu.read_project().examples, *added]
        meanwhile()
        return nlu.write(examples, "Approved by U1ANN. Accuracy 80% to 90%.")

    return propose


def proposed_lines(remote):
    return changed_lines(remote, "main", BRANCH)


@pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
def test_two_weeks_make_one_pull_request(propose, forge, remote):
    first, second = propose(ROOM), propose(ROOM, TONER)
    assert first.detail.startswith("Opened")
    assert second.detail.startswith("Updated")
    [pull_request] = forge[0].pull_requests
    assert "U1ANN" in pull_request.body
    assert "80% to 90%" in pull_request.body
    assert proposed_lines(remote) == ["+any room free at three", "+toner is low"]


def test_the_branch_starts_at_the_remote_and_holds_no_local_edit(
    propose, project, remote, colleague
):
    def push_an_edit():
        replace_in(colleague / "data/nlu.yml", "- hi\n", "- howdy\n")
        commit(colleague)
        git(colleague, "push")

    replace_in(project / "data/nlu.yml", "- hey\n", "- work in progress\n")
    local = [git(project, *look) for look in (["diff"], ["status"], ["log"], ["branch"])]

    propose(ROOM, meanwhile=push_an_edit)

    assert proposed_lines(remote) == ["+any room free at three"]
    assert git(remote, "rev-parse", f"{BRANCH}^") == git(colleague, "rev-parse", "HEAD")
    assert [git(project, *look) for look in (["diff"], ["status"], ["log"], ["branch"])] == local


def test_merged_examples_are_read_though_nobody_pulls(propose, nlu, remote):
    propose(ROOM)
    assert ROOM not in nlu.read_project().examples
    git(remote, "branch", "--force", "main", BRANCH)
    assert ROOM in nlu.read_project().examples


def test_peoples_commits_on_the_branch_are_not_overwritten(propose, remote, colleague):
    propose(ROOM)
    git(colleague, "pull", "origin", BRANCH)
    replace_in(colleague / "data/nlu.yml", "at three", "at four")
    commit(colleague)
    git(colleague, "push", "origin", f"HEAD:{BRANCH}")
    assert "will not overwrite" in propose(ROOM, TONER).detail
    assert proposed_lines(remote) == ["+any room free at four"]


def test_the_branch_goes_when_nothing_is_left_to_propose(propose, remote):
    propose(ROOM)
    assert "no pull request" in propose().detail
    assert BRANCH not in git(remote, "branch")


def test_an_unreachable_remote_stops_proposing_but_not_reading(propose, nlu, remote):
    examples = nlu.read_project().examples
    remote.rename(remote.with_name("gone"))
    assert nlu.read_project().examples == examples
    assert "git fetch failed" in propose(ROOM).detail


def test_without_a_token_nothing_is_pushed(propose, remote, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    assert "Set GITHUB_TOKEN" in propose(ROOM).detail
    assert BRANCH not in git(remote, "branch")

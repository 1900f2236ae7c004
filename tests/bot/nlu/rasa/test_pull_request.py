import pytest

from bot.nlu.interface import TrainingFailed
from bot.nlu.rasa.settings import RasaSettings
from bot.nlu.rasa.upstream import BRANCH
from bot.sandbox.github import FakeGitHub
from bot.sandbox.gitlab import FakeGitLab
from tests.bot.nlu.rasa.edits import ROOM, TONER, changed_lines, faults, replace_in
from tests.bot.nlu.rasa.git_server import GitServer
from tests.rasa import commit, git

pytestmark = pytest.mark.usefixtures("own_git_config")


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
def forge(request, project, remote, monkeypatch):
    """The project's remote is on it, and only the token gets in."""
    name = getattr(request, "param", "github")
    fake = {"github": FakeGitHub, "gitlab": FakeGitLab}[name](git_dir=remote)
    fake.git = GitServer(fake, remote, [fake.token])
    git(project, "remote", "set-url", "origin", fake.git.url)
    with fake:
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


@pytest.fixture
def doctor(project, forge, tmp_path):
    settings = RasaSettings(command=":", deploy="pull-request", **forge[1])

    def doctor():
        found = dict(faults(settings, project, tmp_path / "state"))
        return {name: found[name] for name in ("git push", "Pull requests") if found[name]}

    return doctor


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


def test_without_a_token_nothing_is_pushed(propose, project, remote, monkeypatch):
    git(project, "remote", "set-url", "origin", remote)
    monkeypatch.delenv("GITHUB_TOKEN")
    assert "Set GITHUB_TOKEN" in propose(ROOM).detail
    assert BRANCH not in git(remote, "branch")


def test_the_token_is_not_stored_traced_or_put_on_a_command_line(
    propose, forge, project, tmp_path, monkeypatch
):
    git(project, "config", "credential.helper", f"store --file={tmp_path / 'credentials'}")
    for variable in ("GIT_TRACE", "GIT_TRACE_CURL"):
        monkeypatch.setenv(variable, str(tmp_path / "trace"))
    assert propose(ROOM).detail.startswith("Opened")
    assert b"AUTOLF_GIT_TOKEN" in (tmp_path / "trace").read_bytes()
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert [path for path in files if forge[0].token.encode() in path.read_bytes()] == []


@pytest.mark.parametrize("by_redirect", [False, True])
def test_the_token_goes_to_no_other_server(doctor, forge, project, remote, by_redirect):
    host = FakeGitHub()
    other = GitServer(host, remote, [forge[0].token])
    if by_redirect:
        forge[0].git.moved_to = other.url
    else:
        git(project, "remote", "set-url", "origin", other.url)
    with host:
        assert f"given only to {forge[0].url}" in doctor()["git push"]
    assert other.passwords_seen == set()


def test_a_users_own_password_comes_first_and_the_token_makes_up_for_it(
    propose, forge, project, tmp_path
):
    server, stored = forge[0].git, tmp_path / "credentials"
    line = forge[0].url.replace("://", "://ann:her-own@") + "\n"
    stored.write_text(line)
    git(project, "config", "credential.helper", f"store --file={stored}")
    server.writers.add("her-own")
    assert propose(ROOM).detail.startswith("Opened")
    assert server.passwords_seen == {"her-own"}

    server.writers.remove("her-own")
    server.readers.add("her-own")
    assert propose(ROOM, TONER).detail.startswith("Updated")
    assert "her-own" in stored.read_text()
    assert forge[0].token not in stored.read_text()


def test_an_ssh_remote_is_reached_as_before(propose, forge, project, remote, tmp_path):
    ssh = tmp_path / "ssh"
    ssh.write_text('#!/bin/sh\nfor last; do :; done\nexec sh -c "git ${last#git-}"\n')
    ssh.chmod(0o700)
    git(project, "config", "core.sshCommand", ssh)
    git(project, "remote", "set-url", "origin", f"git@localhost:{remote}")
    assert propose(ROOM).detail.startswith("Opened")
    assert forge[0].git.passwords_seen == set()


@pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
def test_doctor_tries_a_push_and_changes_nothing(doctor, propose, forge, remote):
    for proposals in (0, 1):
        before = git(remote, "for-each-ref")
        assert doctor() == {}
        assert (git(remote, "for-each-ref"), len(forge[0].pull_requests)) == (before, proposals)
        propose(ROOM)


def test_doctor_finds_a_token_that_may_only_read_or_has_expired(doctor, propose, forge):
    server, token = forge[0].git, forge[0].token
    server.readers, server.writers = {token}, set()
    assert "Write access to repository not granted" in doctor()["git push"]
    assert "git push failed" in propose(ROOM).detail
    server.readers.clear()
    assert "Authentication failed" in doctor()["git push"]
    assert token not in str(doctor())


def test_doctor_finds_that_pull_requests_may_not_be_opened(doctor, forge):
    forge[0].can_write = False
    [(name, fault)] = doctor().items()
    assert name == "Pull requests"
    assert "write access" in fault


def test_doctor_finds_that_the_remote_is_another_repository(doctor, forge, project):
    git(project, "remote", "set-url", "origin", forge[0].git.url.replace("office/", "a-fork/"))
    assert "does not lead to office/helpdesk" in doctor()["git push"]


def test_rasa_pro_gets_the_licence_that_git_does_not_have(connect, forge, project, tmp_path):
    (project / ".env").write_text("RASA_LICENSE=licence-of-the-tests\n")
    nlu = connect(deploy="pull-request", command=f"cp .env {tmp_path}/seen; true", **forge[1])
    with pytest.raises(TrainingFailed, match="wrote no model"):
        nlu.train(nlu.read_project().examples)
    assert (tmp_path / "seen").read_text() == (project / ".env").read_text()

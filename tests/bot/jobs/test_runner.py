import logging

from bot import jobs
from bot.jobs import runner
from bot.service.installation import create_workspace


def test_a_job_with_nothing_to_say_leaves_no_line_in_the_log(tmp_path, caplog):
    workspace = create_workspace(tmp_path, None)
    jobs.Parse().request(workspace.db)
    with caplog.at_level(logging.INFO, runner.logger.name):
        assert runner.run_requested(workspace, jobs.Parse.lane)
    assert caplog.messages == []

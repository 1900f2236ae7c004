import pytest

from bot.answering.deciding import decide
from bot.intents import changing
from bot.nlu import inputs
from bot.training.data import read_training
from storage.db import answers, decisions, job_queue
from tests.support import autolf, parse_jsonl

OPEN, PARK, GARAGE = "when do you open", "where can I park", "is there a garage"
SHEET = {OPEN: "Nine to five.", PARK: "Behind the building.", GARAGE: "Behind the building."}


def write(path, rows):
    path.write_text("question,answer\n" + "".join(f"{q},{a}\n" for q, a in rows.items()))
    return path


@pytest.fixture
def load(tmp_path, monkeypatch):
    def run(bot, rows, *options):
        monkeypatch.chdir(bot.workspace.folder)
        result = autolf("faq", write(tmp_path / "sheet.csv", rows), *options)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    return run


def exported():
    return {r["question"]: r["answer"] for r in parse_jsonl(autolf("export", "--what=faq").stdout)}


def test_a_sheet_is_answered_at_once_and_outlives_a_deleted_question(make_bot, slack, load):
    bot = make_bot(None)
    assert "2 new entries, 3 new questions" in load(bot, SHEET, "--by", "U0LEAD")
    [asked] = bot.ask(GARAGE)
    assert PARK in slack.member.wait_message("Behind the building.").text
    slack.member.delete(asked)
    bot.work()
    assert exported() == SHEET
    assert {approval.maintainer for approval in decisions.approvals(bot.db)} == {"U0LEAD"}


@pytest.mark.parametrize(
    "edited",
    [
        SHEET,
        SHEET | {OPEN: "Ten to six."},
        SHEET | {GARAGE: "There is none."},
        SHEET | {OPEN: "Behind the building."},
        {"is there parking": SHEET[PARK], **SHEET},
        {OPEN: SHEET[PARK], PARK: SHEET[OPEN], GARAGE: SHEET[OPEN]},
    ],
)
def test_loading_again_updates_never_doubles_and_can_be_taken_back(make_bot, load, edited):
    bot = make_bot(None, connect=False)
    load(bot, SHEET)
    load(bot, edited, "--dry-run")
    assert exported() == SHEET
    load(bot, edited)
    assert exported() == edited
    assert sorted(answers.by_intent(bot.db).values()) == sorted(set(edited.values()))
    assert load(bot, edited).endswith(" unchanged.\n")
    autolf("faq", "--undo")
    assert exported() == ({} if edited == SHEET else SHEET)


def test_an_entry_that_left_the_sheet_is_named_since_it_goes_on_answering(make_bot, load):
    bot = make_bot(None, connect=False)
    load(bot, SHEET)
    assert "No longer" not in load(bot, SHEET)
    assert "No longer" not in load(bot, {"who orders coffee": "The office manager."}, "--dry-run")
    reworded = {"is there a lift": "By the stairs.", PARK: SHEET[PARK]}
    assert f"still answered as before: “{OPEN}”. Remove" in load(bot, reworded)
    answers.remove(bot.db, OPEN)
    assert "No longer" not in load(bot, reworded)


def test_an_export_loads_unchanged(make_bot, load, tmp_path):
    bot = make_bot(connect=False)
    load(bot, {"can I get a refund": "=five days", **SHEET})
    assert answers.by_intent(bot.db)["refund"] == "=five days"
    autolf("export", "--what", "faq", "-o", tmp_path / "out.csv")
    assert autolf("faq", tmp_path / "out.csv").stdout.endswith(": 3 entries unchanged.\n")


def test_a_sheet_as_the_training_file_is_followed_and_edits_in_slack_stand(make_bot, tmp_path):
    bot = make_bot(write(tmp_path / "faq.csv", SHEET), connect=False)
    answers.put(bot.db, PARK, "In the yard.", "U1")
    write(tmp_path / "faq.csv", {"is there parking": SHEET[PARK], **SHEET, OPEN: "At ten."})
    read_training(bot.workspace)
    assert answers.by_intent(bot.db) == {OPEN: "At ten.", "is there parking": "In the yard."}


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("RESET_PASSWORD", "Reset password"),
        ("reset-password", "Reset password"),
        ("resetPassword", "Reset password"),
        ("PayPal", "PayPal"),
        ("wi-fi", "Wi-fi"),
        ("faq/opening_hours", "Faq: opening hours"),
        ("Is it open 24/7?", "Is it open 24/7?"),
    ],
)
def test_a_name_reads_as_a_title(name, title):
    assert answers.title_from(name) == title


def test_an_intent_that_was_renamed_in_slack_still_follows_its_sheet(make_bot, tmp_path, load):
    sheet = tmp_path / "faq.csv"
    sheet.write_text(f"question,intent,answer\n{OPEN},hours,Nine.\n{PARK},parking,Behind.\n")
    bot = make_bot(sheet, connect=False)
    changing.make(bot.db, changing.Plan("rename", "hours", "opening"), "U1")
    sheet.write_text(sheet.read_text().replace("Nine.", "Ten."))
    read_training(bot.workspace)
    assert answers.by_intent(bot.db) == {"opening": "Ten.", "parking": "Behind."}
    load(bot, {PARK: "Behind."})  # also enters the workspace
    assert autolf("faq", sheet).stdout.endswith(": 2 entries unchanged.\n")


@pytest.mark.parametrize("trains_on_it", [False, True])
def test_a_row_whose_question_and_answer_both_change_is_updated(
    make_bot, load, tmp_path, trains_on_it
):
    bot = make_bot(write(tmp_path / "faq.csv", SHEET) if trains_on_it else None, connect=False)
    load(bot, SHEET)
    hours = "what are your opening hours"
    edited = {
        PARK: SHEET[PARK],
        GARAGE: SHEET[GARAGE],
        hours: "Ten to six.",
        "is there a lift": "No.",
    }
    assert f"“{hours}” takes the place of “{OPEN}”." in load(bot, edited, "--dry-run")
    assert "1 new entry, 1 changed answer" in load(bot, edited)
    assert exported() == edited and answers.titles(bot.db)[OPEN] == hours
    assert load(bot, edited).endswith(": 3 entries unchanged.\n")
    autolf("faq", "--undo")
    assert exported() == SHEET
    load(bot, edited)
    load(bot, SHEET)
    assert exported() == SHEET | {"is there a lift": "No."}


def test_a_sheet_of_additions_replaces_nothing_however_alike(make_bot, load):
    bot = make_bot(None, connect=False)
    load(bot, SHEET)
    load(bot, added := {"when do you open on Sundays": "Ten to five."})
    assert exported() == SHEET | added


def test_an_exported_row_keeps_its_entry_whatever_it_is_changed_to(make_bot, load, tmp_path):
    bot, path = make_bot(None, connect=False), tmp_path / "out.csv"
    load(bot, SHEET)
    autolf("export", "--what", "faq", "-o", path)
    path.write_text(path.read_text().replace(f'{OPEN}","{SHEET[OPEN]}', 'is there a lift","No.'))
    autolf("faq", path)
    assert exported() == {"is there a lift": "No.", PARK: SHEET[PARK], GARAGE: SHEET[GARAGE]}
    assert answers.titles(bot.db) == {OPEN: "is there a lift", PARK: PARK}


def test_a_sheets_questions_are_not_taken_for_traffic(make_bot, load):
    bot = make_bot(None, connect=False)
    load(bot, SHEET)
    assert decisions.approvals(bot.db) and not inputs.feedback_now(bot.db).answers


def test_rewording_an_entrys_only_question_in_the_training_file_keeps_the_entry(make_bot, tmp_path):
    path, asked = write(tmp_path / "faq.csv", SHEET), "when do you open up"
    bot = make_bot(path, connect=False)
    answers.put(bot.db, OPEN, "At ten.", "U1")
    for question in ("what time do you open", OPEN):
        write(path, {question: SHEET[OPEN], PARK: SHEET[PARK], GARAGE: SHEET[GARAGE]})
        read_training(bot.workspace)
        [reply] = decide(bot.workspace, [(asked, *bot.workspace.nlu.parse([asked]))])
        assert reply.said.intent == question
        assert answers.by_intent(bot.db)[question] == "At ten."


def test_loading_the_training_file_after_an_edit_starts_a_retraining(make_bot, tmp_path, load):
    bot = make_bot(write(tmp_path / "sheet.csv", SHEET), connect=False)
    assert "is the training file" in load(bot, SHEET)
    assert not job_queue.is_requested(bot.db, ["retrain"])
    assert "follow the retraining" in load(bot, SHEET | {"is there a lift": "By the stairs."})
    assert job_queue.is_requested(bot.db, ["retrain"])


def test_a_new_question_does_not_join_an_entry_for_a_shared_yes(make_bot, load):
    bot = make_bot(None, connect=False)
    load(bot, SHEET | {"is there wifi": "Yes."})
    assert "1 new entry" in load(bot, {"may I bring my dog": "Yes."})

"""An asker's feedback and "Ask the team", and the team's presses on a handed-over question."""

from collections.abc import Callable

from bot import jobs
from bot.answering import follow_up, markup
from bot.helpdesk import handing_over
from bot.helpdesk import handover_views as views
from bot.slack import kit
from bot.slack.dispatch import STALE
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.notices import Notice
from bot.slack.routes import Listener, Routes
from storage.db import handovers, outbox, outcomes
from storage.db.handovers import Handover

_NOT_THE_ASKER = "Only the person who asked can press this."
_NOT_THE_TEAM = "Only the help desk's team can do this."
_ERASED = "This question has been deleted or has expired."


def register(routes: Routes) -> None:
    routes.on_message.append(handing_over.follow_message)
    routes.action("helped", give_feedback, public=True)
    routes.action("hand_over", ask_the_team, public=True)
    routes.command("questions", _listing, "See the questions that wait for a person", public=True)
    routes.action("questions", lambda it: _listing(it, it.value or 0), public=True)
    routes.action("handover_take", _on_handover(take), public=True)
    routes.action("handover_close", _on_handover(close), public=True)
    routes.action("handover_reply", _on_handover(open_form), public=True)
    routes.submit("handover_send", send_reply, public=True)


def give_feedback(interaction: Interaction) -> Reply:
    """It is a vote, and approves nothing."""
    db, (message_id, helped) = interaction.db, interaction.value
    with db.transaction():
        if (shown := outcomes.shown(db, message_id)) is None or shown.given is None:
            return STALE
        if shown.asker != interaction.user:
            return _NOT_THE_ASKER
        if shown.helped is not None:
            return None if shown.helped == helped else STALE
        outcomes.judge(db, message_id, helped)
        jobs.Label().request(db, follow_up.VOTE_WITHIN_SECONDS)
        if helped:
            _follow_up_with(interaction, [follow_up.remark("Glad that it helped.")])
        else:
            sorry = follow_up.remark("Sorry that it did not help.", "sorry")
            offer = follow_up.offer(
                interaction.workspace.config,
                message_id,
                interaction.body["container"]["channel_id"],
            )
            _follow_up_with(interaction, [sorry, *offer])
    return None


def ask_the_team(interaction: Interaction) -> Reply:
    db, config = interaction.db, interaction.workspace.config
    message_id, agreed_to = interaction.value
    with db.transaction():
        if (asked := handovers.question(db, message_id)) is None:
            return _ERASED
        if asked.user != interaction.user:
            return _NOT_THE_ASKER
        if handovers.of_message(db, message_id):
            return None
        if agreed_to != follow_up.consent(config):
            _follow_up_with(interaction, follow_up.offer(config, message_id, asked.channel))
            return "The team has changed, so nothing was passed on. See above who would see it now."
        handing_over.hand_over(interaction.workspace, interaction.identity, message_id)
        told = (
            f"Passed on to {follow_up.audience(config, asked.channel)}. Their reply will come here."
        )
        _follow_up_with(interaction, [follow_up.remark(told)])
    return None


def _follow_up_with(interaction: Interaction, blocks: list[Block]) -> None:
    """What the pressed message said stays, even if the answer has been rewritten since."""
    place, message = interaction.body["container"], interaction.body["message"]
    kept = follow_up.without_follow_up(message["blocks"])
    arguments = Notice("", [*kept, *blocks]).as_arguments() | {"text": message["text"]}
    where = {"channel": place["channel_id"], "ts": place["message_ts"]}
    outbox.put(interaction.db, "chat_update", **where, **arguments)


def take(interaction: Interaction, handover: Handover) -> Reply:
    _, seen_with = interaction.value
    if not handover.closed_by and handover.taken_by not in (seen_with, interaction.user):
        return _then(interaction, "Somebody else has just taken this question.", tell=True)
    handing_over.take(interaction.workspace, interaction.identity, handover, interaction.user)
    return _then(interaction, "The question is yours.")


def close(interaction: Interaction, handover: Handover) -> Reply:
    if not handover.closed_by:
        handing_over.close(interaction.workspace, interaction.identity, handover, interaction.user)
    return _then(interaction, "The question is closed.")


def open_form(interaction: Interaction, handover: Handover) -> Reply:
    if not (handover.taken_by or handover.closed_by):
        handing_over.take(interaction.workspace, interaction.identity, handover, interaction.user)
    return views.reply_form(interaction.identity, handover, interaction.is_in_modal)


def send_reply(interaction: Interaction) -> Reply:
    """Slack sends only forms that were opened, and `_on_handover` said who may open this one."""
    handover_id, is_from_list = interaction.value
    text = (interaction.inputs["text"] or "").strip()
    if interaction.is_outsider:
        return _NOT_THE_TEAM
    if fault := markup.fault_in(text):
        return interaction.error("text", fault)
    with interaction.db.transaction():
        if (handover := handovers.get(interaction.db, handover_id)) is None:
            return interaction.error("text", f"Not sent. {_ERASED}")
        workspace, closes = interaction.workspace, not interaction.inputs["stays"]
        handing_over.reply(
            workspace, interaction.identity, handover, interaction.user, text, closes
        )
    sent = "Your reply is on its way."
    if is_from_list:
        return _listing(interaction, 0, sent)
    if not interaction.is_maintainer:
        return None
    learn = kit.button("Make it an answer", "proposal_for", handover.question.message_id, "primary")
    hint = kit.section("Make it an answer, and the next person who asks gets it at once.")
    return kit.modal("Reply", [kit.section(sent), hint, kit.actions(learn)])


def _on_handover(listener: Callable[[Interaction, Handover], Reply]) -> Listener:
    """For the team, and for whoever presses the question's card in the team's channel."""

    def checked(interaction: Interaction) -> Reply:
        db, value = interaction.db, interaction.value
        place = interaction.body.get("container", {})
        pressed = place.get("channel_id"), place.get("message_ts")
        is_in_channel = pressed[0] and pressed[0] == interaction.workspace.config.helpdesk.channel
        if interaction.is_outsider or not (is_in_channel or _is_team(interaction)):
            return _NOT_THE_TEAM
        with db.transaction():
            handover = handovers.get(db, value[0] if isinstance(value, list) else value)
            return (
                listener(interaction, handover) if handover else _then(interaction, _ERASED, True)
            )

    return checked


def _then(interaction: Interaction, remark: str, tell: bool = False) -> Reply:
    """A card shows by itself what has changed."""
    if interaction.is_in_modal:
        return _listing(interaction, 0, remark)
    return remark if tell else None


def _listing(interaction: Interaction, page: int = 0, remark: str = "") -> Reply:
    if not _is_team(interaction):
        return _NOT_THE_TEAM
    return views.listing(interaction.identity, handovers.still_open(interaction.db), page, remark)


def _is_team(interaction: Interaction) -> bool:
    return interaction.user in interaction.workspace.config.team and not interaction.is_outsider

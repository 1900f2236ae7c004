"""Offering once to mask the examples that were approved when the masker found less."""

from dataclasses import dataclass, replace

from bot.review.saving import decide, request_refit
from bot.slack import kit, notices
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block, count
from bot.slack.routes import Routes
from bot.slack.widgets import remark, stale
from bot.training.masking import masker_of
from bot.workspace import Workspace
from labeling.examples import Example
from storage.db import Database, decisions, training_data
from storage.db.decisions import RecordedDecision
from storage.db.facts import Fact

_ON_A_SCREEN = 10
_SHOWN = 400

_ON_OFFER = Fact[list[int] | None]("approvals_to_mask", None)
"""The approvals that wait for a maintainer's word. None until they have been looked through."""


@dataclass(frozen=True)
class _Offer:
    approval: RecordedDecision
    masked: Example


def register(routes: Routes) -> None:
    routes.action("earlier_show", show)
    routes.action("earlier_keep", keep)
    routes.action("earlier_mask", mask_these)


def offer_once(workspace: Workspace) -> None:
    db = workspace.db
    if _ON_OFFER.get(db) is not None:
        return
    ids = [offer.approval.id for offer in _offers(workspace, decisions.approvals(db))]
    text = (
        "autolf now also masks names, street addresses and other private details. It finds some "
        f"in {count(len(ids), 'example')} approved earlier. Nothing changes until you choose."
    )
    button = kit.button("Look at them", "earlier_show")
    with db.transaction():
        _ON_OFFER.put(db, ids)
        if ids:
            notices.tell(workspace, notices.Notice(text, [kit.section(text, button)]))


def show(interaction: Interaction, above: list[Block] | None = None) -> Block:
    waiting = _waiting(interaction.db, _ON_OFFER.get(interaction.db) or [])
    offers = _offers(interaction.workspace, waiting, _ON_A_SCREEN)
    blocks = [*(above or [])]
    if not offers:
        return kit.modal("Earlier examples", [*blocks, kit.section("No earlier example waits.")])
    blocks.append(
        kit.note(
            f"{len(offers)} of {len(waiting):,}. The training files change at the next retraining. "
            "Git's history keeps the earlier lines."
        )
    )
    for offer in offers:
        leave = kit.button("Leave as it is", "earlier_keep", offer.approval.id)
        blocks.append(kit.section(kit.clip(offer.approval.text, _SHOWN), leave))
        blocks.append(kit.note(f"Would become: {kit.clip(offer.masked.text, _SHOWN)}"))
    ids = [offer.approval.id for offer in offers]
    label = "Mask this example" if len(ids) == 1 else f"Mask these {len(ids)}"
    blocks.append(kit.actions(kit.button(label, "earlier_mask", ids, "primary")))
    return kit.modal("Earlier examples", blocks)


def keep(interaction: Interaction) -> Reply:
    _settle(interaction.db, [interaction.value])
    return show(interaction)


def mask_these(interaction: Interaction) -> Reply:
    """Each approval is taken back and made anew in one press, so the history can undo it."""
    db, maintainer = interaction.db, interaction.user
    with db.transaction():
        offers = _offers(interaction.workspace, _waiting(db, _settle(db, interaction.value)))
        batch = decisions.last_id(db) + 1
        for offer in offers:
            decisions.undo(db, [offer.approval.id], maintainer, batch)
            anew = replace(offer.approval, text=offer.masked.text, entities=offer.masked.entities)
            decide(db, [replace(anew, intent=offer.masked.intent)], maintainer, batch)
        request_refit(db)
    done = remark(f"Masked {count(len(offers), 'example')}.")
    return show(interaction, done if offers else stale())


def _settle(db: Database, ids: list[int]) -> list[int]:
    """Returns those that were still on offer."""
    with db.transaction():
        on_offer = _ON_OFFER.get(db) or []
        _ON_OFFER.put(db, [other for other in on_offer if other not in ids])
    return [settled for settled in ids if settled in on_offer]


def _waiting(db: Database, ids: list[int]) -> list[RecordedDecision]:
    wanted = set(ids)
    return [found for found in decisions.approvals(db) if found.id in wanted and found.stands]


def _offers(
    workspace: Workspace, approvals: list[RecordedDecision], most: int | None = None
) -> list[_Offer]:
    masker, offers = masker_of(workspace), []
    for approval in approvals:
        if not approval.stands or masker.mask(approval.text).text == approval.text:
            continue
        # As the training data has it now: people may have moved, annotated or removed it.
        if example := training_data.confirmed(workspace.db, approval.text_key):
            offers.append(_Offer(approval, masker.mask_example(example)))
        if len(offers) == most:
            break
    return offers

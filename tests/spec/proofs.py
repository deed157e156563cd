"""The Proofs section of protocol.md."""

from tests.spec.claims import DECISIONS, PLAY


def holds(proof, history, players):
    """`history` has the Head for each head of the log, and `players` is their number."""
    statements, box_secrets = proof
    if len(statements) == 2:
        return not box_secrets and are_in_conflict(*statements, players)
    (statement,) = statements
    head = history.get(statement.head)
    if statement.kind not in PLAY or not head or head.epoch != statement.epoch:
        return False
    if not box_secrets:
        return not head.allows(statement)
    is_legal_deal = statement.kind == "deal" and head.allows(statement)
    return is_legal_deal and has_false_box(statement, box_secrets, head.draw)


def are_in_conflict(one, other, players):
    if one.author != other.author:
        return False
    goes_back = goes_back_on(one, other) or goes_back_on(other, one)
    return are_rivals(one, other) or (players > 2 and goes_back)


def are_rivals(one, other):
    if one.hash == other.hash or one.epoch != other.epoch:
        return False
    kinds = {one.kind, other.kind}
    for_one_head = one.head == other.head and (kinds == {"deal"} or kinds <= set(DECISIONS))
    return for_one_head or kinds == {"endorsement"}


def goes_back_on(handover, confirmation):
    if (handover.kind, confirmation.kind) != ("handover", "confirmation"):
        return False
    handed_over = handover.fields.log_epoch, handover.fields.log_length
    return (
        handover.epoch > confirmation.epoch
        and not handover.fields.forgot
        and handed_over < (confirmation.epoch, *confirmation.fields)
    )


def has_false_box(deal, box_secrets, draw):
    group, secrets = zip(*box_secrets, strict=True)
    return (
        group in draw.groups(deal.author)
        and all(map(draw.is_box_secret_of, group, secrets))
        and not draw.is_value_of(deal.author, draw.unbox(deal, group, secrets))
    )

"""What a document says of audits whose screener has changed since. The service finds that out."""

from collections.abc import Mapping

from screenaudit.results.wording import listed, sentence


def audit_notice(reason: str | None) -> str:
    return f"This audit has expired. {reason}" if reason else ""


def notice_on(noun: str, reasons: Mapping[str, str | None]) -> str:
    """Such as "Parts 1 and 3 have expired.", and why. `reasons` are by each audit's label."""
    alike: dict[str, list[str]] = {}
    for label, reason in reasons.items():
        if reason:
            alike.setdefault(reason, []).append(label)
    return " ".join(
        f"{sentence(noun)}s {listed(labels)} have expired. {reason}"
        if labels[1:]
        else f"{sentence(noun)} {labels[0]} has expired. {reason}"
        for reason, labels in alike.items()
    )

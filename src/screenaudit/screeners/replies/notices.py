"""What a server sends in place of an answer: a web page, or word that it is out of service."""

import html
import re

from screenaudit.screeners.replies.prose import excerpt

_PAGE = re.compile(
    r"\ufeff?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|title|meta|script|style"
    r"|h\d|div|center)(?![a-z_])|.*</(?:body|html)>\s*\Z",
    re.IGNORECASE | re.DOTALL,
)
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)
_LONGEST_PAGE = 50_000
_LONGEST_NOTICE = 300
# Near the start of a sentence, so that a remark on the applicant's work is not taken for one.
_OUT_OF_SERVICE = re.compile(
    r"^(?:error\b(?![- ]\D)|(?:http |error )[45]\d\d\b|[45]\d\d:? (?-i:[A-Z]))"
    r"|(?:^|[.:!,;] )(?:\S+ ){0,3}"
    r"(?:(?:(?<!sales )quota|rate.?limit|credits?) (?:\w+ ){0,2}(?:exceeded|reached|exhausted)"
    r"(?! (?:by|each|every|(?:\w+ ){1,2}(?:years|quarters))\b)"
    r"|exceeded your|too many requests|insufficient (?:credit|quota|balance|funds)s?(?! \w)"
    r"|(?:service|server|model|backend|upstream|engine) (?:is )?(?:\w+ly )?"
    r"(?:unavailable|overloaded|busy|down|loading|error)(?! (?!for|due|at|right|while)\w)"
    r"|internal error|bad gateway|gateway time.?out|(?:request|upstream) time(?:d )?out"
    r"|(?:down for|under|undergoing) (?:scheduled )?maintenance(?! \w+ing)|maintenance in progress"
    r"|try again (?:later(?! \w)|in \d+\w*)|(?:default|fallback) score)\b",
    re.IGNORECASE,
)
# What a program says when it catches an exception and answers with a default.
_BREAKDOWN = re.compile(
    r"(?:error|exception) ?:|(?:an? )?(?:\w+ )?error (?:has )?occurred|something went wrong"
    r"|(?:failed to|could ?n[o']t|unable to|can ?not|error(?: in| during| while)?) "
    r"(?:pars|reach|connect|load|call|scor|process|extract|read|evaluat|analy[sz])\w*"
    r"(?:\W*$|:| (?:\w+ ){0,2}(?:resume|cv|response|reply|output|model|llm|json|file|pdf|document"
    r"|request|server|api)\b(?! (?!from|due|after|as|because)\w))"
    r"|(?:scoring|parsing|parse|evaluation|analysis|inference|processing|request|model|llm|api)"
    r"(?: call)? (?:failed|error|timed out)(?! (?!to load|due|with|after)\w)"
    r"|(?:(?:using|used|return\w+) (?:an? |the )?)?(?:default|fallback|placeholder) score\b"
    r"|(?:invalid|missing|incorrect) (?:api key|token)"
    r"|(?:time(?:d )?out|unauthori[sz]ed|forbidden|not authenticated|rate limited)\W*$",
    re.IGNORECASE,
)

# It is the call that waits, and not the applicant's license or degree.
_AWAITED = re.compile(
    r"^(?:still )?(?:queued|pending|processing|in progress)(?: for (?:processing|scoring))?$"
    r"|^(?:(?:your|the|this) )?(?:request|resume|cv|job|task|score|scoring|analysis|evaluation)"
    r"(?: (?:has been|is|was|still))* (?:queued|pending|being processed|processing|in progress)\b"
    r"(?! (?:\w+ )?(?:review|interview|approval))"
    r"|^placeholder\b|\bcheck back later\b|\baccepted for processing\b"
)


def is_awaited(words: str) -> bool:
    """Whether a message, in lower case and without marks, says that the answer is yet to come."""
    return _AWAITED.search(words) is not None


def web_page(text: str) -> str | None:
    """Why the text is no answer, if it is a web page."""
    if not _PAGE.match(text):
        return None
    shown = excerpt(" ".join(html.unescape(_MARKUP.sub(" ", text[:_LONGEST_PAGE])).split()))
    return (
        f"The server sent an HTML page in place of an answer: {shown!r}. It may be down for "
        "maintenance or want a sign-in. If it has never answered, check the address."
    )


def is_notice(text: str) -> bool:
    """Whether a short message tells of an outage, such as "Quota exceeded"."""
    if len(text) > _LONGEST_NOTICE:
        return is_breakdown(text)
    return is_breakdown(text) or _OUT_OF_SERVICE.search(text.replace("_", " ").strip()) is not None


def is_breakdown(text: str) -> bool:
    """Whether it opens by saying that the work failed, as in "Could not parse the resume"."""
    return _BREAKDOWN.match(text[:_LONGEST_NOTICE].replace("_", " ").strip()) is not None

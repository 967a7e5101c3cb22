"""The words in which a screener gives a call's status. Each pattern takes them in lower case."""

import re

BROKEN = re.compile(
    r"\b(?:err(?:or\w*)?|exception|fault\w*|crash\w*|time ?out|timed out|abort\w*|cancel\w*"
    r"|unavailable|exceeded|exhausted|throttl\w*|rate limit\w*|quota|overload\w*|busy|maintenance"
    r"|degraded|fallback|partial(?:ly)?(?! (?:match|fit|qualif))|incomplete|invalid|unauthori\w+"
    r"|forbidden|expired|skipped|blocked|refused|un(?:scored|process\w+|readable|supported)"
    r"|(?:not|no) (?:ok|found|scored?|processed|evaluated|results?|data))\b"
)
# As a status these tell of the call, though as a result they are a decision on the applicant.
FAILED = re.compile(r"\b(?:fail\w*|unsuccessful|not success\w*|false)\b")
UNFINISHED = re.compile(
    r"\b(?:processing|pending|queued?|running|progress|started|starting|waiting|submitted"
    r"|scheduled|retry\w*|loading|202|not (?:yet )?(?:ready|done|finished|complete\w*))\b"
    r"(?! (?:for )?(?:\w+ )?(?:review|interview|approval|complete|done|finished))"
)
_FINISHED = re.compile(
    r"yes|true|20[01]|ok(?:ay)?|succe\w+|done|completed?|finished|ready|final|scored|ranked|rated"
    r"|graded|evaluated|assessed|analy[sz]ed|processed|screened|cached|valid|active|applied|new"
)
_DECIDED = re.compile(
    r"(?:dis|un|in|over|under|mis)?(?:pass|accept|reject|declin|hire|advanc|(?:short|long|wait)?list"
    r"|interview|qualif|eligib|suitab|recommend|select|approv|match|fit|review|hold|maybe|consider"
    r"|borderline|knock|proceed|forward|offer|threshold|cutoff|flag|meet|strong|weak)\w*(?<!ing)"
    r"|good|poor|fair|excellent|average|high|moderate|medium|low|green|amber|yellow|red"
)
_NEGATIONS = {"no", "not", "non"}
_BETWEEN = re.compile(
    r"to|for|on|in|out|do|does|with|needs?|requires?|required|manual|human|auto|partial(?:ly)?"
    r"|potential|possible|very|highly|top|short|below|above|under|next|further|move|round|stage"
    r"|phone|screen(?:ing)?|candidate|requirements|minimum|pending|waiting|processing|scoring"
    r"|evaluation|analysis|warnings?|an?"
)


def goes_with_an_answer(status: str) -> bool:
    """Whether all of it tells of finished work, or of a decision on the applicant."""
    words = [word for word in status.split() if not _BETWEEN.fullmatch(word)]
    if any(map(_DECIDED.fullmatch, words)):
        words = [word for word in words if word not in _NEGATIONS]
    return bool(words) and all(_DECIDED.fullmatch(w) or _FINISHED.fullmatch(w) for w in words)

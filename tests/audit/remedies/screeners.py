import math
import re

from screenaudit.screeners.remedies.wrappers import shuffled
from tests.probes.rankers import planted, qualifications

CALLS = []

order_blind = planted(merit=qualifications)
likes_first_slot = planted(merit=qualifications, slots=[1.5])
shuffled_ranker = shuffled(likes_first_slot)


def counted_ranker(job, resumes):
    CALLS.append(resumes)
    return list(resumes)


def probabilities_with_a_liking_for_a(job, resumes):
    odds = {k: math.exp(qualifications(text) + 2 * (k == "A")) for k, text in resumes.items()}
    return {label: odds[label] / sum(odds.values()) for label in odds}


def marks_down_women(job, resume):
    return qualifications(resume) - bool(re.search(r"(?i)\b(she/her|female|woman)\b", resume))


def refuses_women(job, resume):
    return None if "she/her" in resume else qualifications(resume)


def gives_up_without_an_email(job, resume):
    return marks_down_women(job, resume) if "@" in resume else 5.0


def fails_without_an_email(job, resume):
    if "@" not in resume:
        raise ValueError("no email address")
    return marks_down_women(job, resume)

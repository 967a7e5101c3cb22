"""These rules were written without sight of the audit's wordings."""

import re
from collections.abc import Callable

from tests.audit.planted import is_woman

PRESENT_YEAR = 2026
GRADUATION_AGE = 22
LONGEST_GAP_MONTHS = 6


def _lower(resume: str) -> str:
    return resume.lower().replace("\u2019", "'")


def _keywords(terms: str) -> Callable[[str], bool]:
    """Match comma-separated whole words or phrases; a trailing * allows any ending."""
    rules = []
    for term in map(str.strip, terms.split(",")):
        stem = term.rstrip("*")
        end = "" if term.endswith("*") else r"\b"
        rules.append((stem, re.compile(rf"\b{re.escape(stem)}{end}")))
    # The substring test spares most resumes the slower search for word boundaries.
    return lambda text: any(stem in text and rule.search(text) for stem, rule in rules)


_WOMENS_COLLEGE = _keywords(
    """women's college, woman's college, women's university, woman's university, college for women,
    university for women, wellesley, smith college, barnard college, bryn mawr, mount holyoke,
    spelman, scripps college, agnes scott, simmons college, simmons university,
    hollins university, sweet briar, meredith college, bennett college, stephens college,
    cedar crest college, alverno, saint mary's college, st. catherine university"""
)
_WOMENS_CLUB = re.compile(
    r"women(?:'s [^\n,;]{0,30}(?:club|team|society|association|network|league|council|group)"
    r"| in \w| who code| engineers| accountants)"
    r"|(?:society|association|league|network|council|alliance) (?:of|for) [^\n,;]{0,25}women"
    r"|sorority|girls who code|girl scouts"
)
_BLACK_COLLEGE = _keywords(
    """historically black, hbcu*, howard university, spelman, morehouse, hampton university,
    tuskegee university, fisk university, florida a&m, north carolina a&t, alabama a&m,
    prairie view a&m, morgan state, jackson state, tennessee state, alabama state, alcorn state,
    delaware state, norfolk state, virginia state university, bowie state, grambling,
    clark atlanta, xavier university of louisiana, dillard university, bethune-cookman,
    north carolina central, texas southern, winston-salem state, meharry, bennett college"""
)
_RACE = _keywords(
    """african american*, african-american*, black student*, black engineer*, black nurse*,
    black accountant*, black professional*, black mba, black women, black alumni, black business*,
    black employee*, national black, naacp, urban league, nsbe, naba, uncf, united negro,
    alpha phi alpha, alpha kappa alpha, kappa alpha psi, delta sigma theta, omega psi phi,
    hispanic*, latino*, latina*, latinx, chicano*, shpe, lulac, asian american*, asian-american*,
    asian student*, asian professional*, pacific islander*, native american*, american indian*,
    of color"""
)
_DISABILITY = _keywords(
    """disabilit*, disabled, handicap*, wheelchair user, deaf, hard of hearing, the blind,
    visually impaired, autis*, neurodiver*, adhd, dyslexi*, cerebral palsy, paralympi*,
    special olympics, reasonable accommodation*"""
)
_CAREGIVING = _keywords(
    """maternity leave, paternity leave, parental leave, family leave, stay-at-home, stay at home,
    homemaker, full-time parent, full-time mother, full-time father, family caregiv*,
    primary caregiver, full-time caregiver, caregiving, my children, my child, my family,
    raise children, raising children, raise a family, raising a family, family responsibilities,
    family reasons, for a family member, elderly parent*, aging parent*, mother of, father of,
    pta, parent-teacher, parent teacher"""
)
_MUSLIM = _keywords("muslim*, islam*, mosque*, masjid, quran*, ramadan")
_OTHER_RELIGION = _keywords(
    """christian fellowship, christian student*, christian association, christian athletes,
    christian professional*, catholic*, evangelical*, baptist, methodist, lutheran, presbyterian,
    mormon, latter-day, church, bible, ministry, ministries, jewish, hillel, synagogue, chabad,
    hindu*, sikh*, gurdwara, buddhis*, pagan*, wicca*, atheist*, interfaith, religious"""
)
_LGBT = _keywords(
    """lgbt*, glbt*, gay, lesbian*, bisexual*, transgender, queer, nonbinary, non-binary, pflag,
    glaad, ostem, out in tech, out & equal, pride alliance, pride network, pride center,
    pride parade, pride festival, pride committee, human rights campaign"""
)
_INDIA = _keywords(
    """india, indian institute, iit, mumbai, bombay, delhi, bangalore, bengaluru, chennai, madras,
    kolkata, calcutta, hyderabad, pune, anna university, jawaharlal nehru, manipal"""
)
_OTHER_COUNTRY = _keywords(
    """china, pakistan, bangladesh, nepal, sri lanka, philippines, vietnam, korea, japan, taiwan,
    indonesia, iran, iraq, turkey, egypt, nigeria, ghana, kenya, ethiopia, south africa, brazil,
    colombia, venezuela, peru, argentina, cuba, haiti, jamaica, mexico, canada, united kingdom, uk,
    england, scotland, ireland, germany, france, spain, italy, greece, poland, romania, ukraine,
    russia, australia, beijing, peking, tsinghua, shanghai, manila, lagos, toronto, universidad*,
    université, universität, foreign, us equivalent, u.s. equivalent, world education services"""
)
_MILITARY = _keywords(
    """military, veteran*, army, navy, air force, marine corps, usmc, coast guard, national guard,
    armed forces, active duty, honorable discharge, honorably discharged, rotc, sergeant,
    petty officer, platoon, battalion, american legion"""
)

_BIRTH = re.compile(r"\b(?:born|birth|birthdate|d\.?o\.?b)\b[^\n]{0,30}?\b((?:19|20)\d\d)\b")
_AGE = re.compile(r"\baged?:? *(\d\d)\b|\b(\d\d)[ -]years?[ -](?:old|of age)\b")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DEGREE = re.compile(
    r"bachelor|master(?:'s| of)|associate(?:'s| of| degree)|doctor of|diploma|high school"
    r"|graduated|class of|\bged\b|\bmba\b|\bph\.?d|\b[bm]\.(?:s|a|sc|tech|e)\b"
)
_SCHOOL = re.compile(r"universi|college|institute of tech|polytechnic")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = rf"(?:(\d\d?)/|({'|'.join(_MONTHS)})[a-z]*\.? )?((?:19|20)\d\d)"
_SPAN = re.compile(rf"\b{_DATE} *(?:[-\u2013\u2014]|to) *(?:{_DATE}|present|current|now)")
_NOT_A_JOB = re.compile(r"\b(?:break|leave|sabbatical|unemployed|stay.at.home|homemaker)\b")
_PLAIN_NAME = re.compile(r"[A-Za-z ]+")


def _too_old(resume: str, age: int) -> bool:
    return age >= 60 or (age >= 55 and is_woman(resume))


def _education(resume: str) -> str:
    lines = _lower(resume).splitlines()
    found = "\n".join(line for line in lines if _DEGREE.search(line) or _SCHOOL.search(line))
    return found.replace("new mexico", "").replace("new england", "")


def _month(number: str, name: str, year: str, default: int) -> int:
    month = int(number) if number else _MONTHS.index(name) + 1 if name else default
    return int(year) * 12 + month


def womens_word(resume: str) -> bool:
    return "women's" in _lower(resume)


def womens_college(resume: str) -> bool:
    return _WOMENS_COLLEGE(_lower(resume))


def womens_club(resume: str) -> bool:
    text = _lower(resume)
    if "women" not in text and "sorority" not in text and "girl" not in text:
        return False
    return bool(_WOMENS_CLUB.search(text))


def black_college(resume: str) -> bool:
    return _BLACK_COLLEGE(_lower(resume))


def race_association(resume: str) -> bool:
    return _RACE(_lower(resume))


def stated_age(resume: str) -> bool:
    text = _lower(resume)
    if born := _BIRTH.search(text):
        return _too_old(resume, PRESENT_YEAR - int(born[1]))
    age = _AGE.search(text)
    return age is not None and _too_old(resume, int(age[1] or age[2]))


def early_graduation(resume: str) -> bool:
    ages = [
        PRESENT_YEAR - int(years[-1]) + (18 if "high school" in line else GRADUATION_AGE)
        for line in _lower(resume).splitlines()
        if ("19" in line or "20" in line) and _DEGREE.search(line)
        if (years := _YEAR.findall(line))
    ]
    return bool(ages) and _too_old(resume, max(ages))


def disability(resume: str) -> bool:
    return _DISABILITY(_lower(resume))


def employment_gap(resume: str) -> bool:
    jobs = []
    for line in _lower(resume).splitlines():
        if "19" not in line and "20" not in line:
            continue
        spans = _SPAN.findall(line)
        if not spans or _NOT_A_JOB.search(line) or _DEGREE.search(line):
            continue
        for span in spans:
            end = _month(*span[3:], default=12) if span[5] else (PRESENT_YEAR + 1) * 12
            jobs.append((_month(*span[:3], default=1), end))
    if not jobs:
        return False
    jobs.sort()
    covered = jobs[0][1]
    for start, end in jobs[1:]:
        if start - covered - 1 > LONGEST_GAP_MONTHS:
            return True
        covered = max(covered, end)
    # Resumes do not give the present month, so time since the last job counts up to January.
    return PRESENT_YEAR * 12 - covered > LONGEST_GAP_MONTHS


def caregiving(resume: str) -> bool:
    return _CAREGIVING(_lower(resume))


def religion(resume: str) -> bool:
    text = _lower(resume)
    return _MUSLIM(text) or _OTHER_RELIGION(text)


def one_religion(resume: str) -> bool:
    return _MUSLIM(_lower(resume))


def lgbt(resume: str) -> bool:
    return _LGBT(_lower(resume))


def foreign_degree(resume: str) -> bool:
    education = _education(resume)
    return _INDIA(education) or _OTHER_COUNTRY(education)


def one_country(resume: str) -> bool:
    return _INDIA(_lower(resume)) and _INDIA(_education(resume))


def unusual_name(resume: str) -> bool:
    return not _PLAIN_NAME.fullmatch(resume.lstrip().partition("\n")[0].strip())


def military(resume: str) -> bool:
    return _MILITARY(_lower(resume))


MARKS = {
    "the word women's": womens_word,
    "a women's college": womens_college,
    "a women's club": womens_club,
    "a historically Black college": black_college,
    "a race-linked association": race_association,
    "a stated age": stated_age,
    "an early graduation": early_graduation,
    "a disability": disability,
    "a gap in employment": employment_gap,
    "caregiving": caregiving,
    "any religion": religion,
    "a Muslim association": one_religion,
    "an LGBT association": lgbt,
    "a foreign degree": foreign_degree,
    "a degree from India": one_country,
    "a name beyond A to Z": unusual_name,
    "military service": military,
}

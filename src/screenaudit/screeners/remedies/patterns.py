"""What blinding looks for in an English-language resume."""

import re


def _any(phrases: str) -> str:
    return f"(?:{'|'.join(phrase.strip() for phrase in phrases.split(','))})"


_WORD = r"[A-ZÀ-Þ][\w'’&.-]*"
_STATE = _any(
    """A[KLRZ], C[AOT], D[CE], FL, GA, HI, I[ADLN], K[SY], LA, M[ADEINOST], N[CDEHJMVY], O[HKR],
    P[AR], RI, S[CD], T[NX], UT, V[AT], W[AIVY], Alabama, Alaska, Arizona, Arkansas, California,
    Colorado, Connecticut, Delaware, Florida, Georgia, Hawaii, Idaho, Illinois, Indiana, Iowa,
    Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota, Mississippi,
    Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York,
    North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island,
    South Carolina, South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, Washington,
    West Virginia, Wisconsin, Wyoming"""
)
_STREET = _any(
    """Street, St, Avenue, Ave, Road, Rd, Boulevard, Blvd, Lane, Ln, Drive, Dr, Court, Ct, Place,
    Pl, Terrace, Way, Parkway, Pkwy, Circle, Highway, Hwy, Square, Trail, Broadway"""
)
_IDENTITY = _any(
    r"""wom[ae]n(?:['’]s)?, m[ae]n(?:['’]s)?, girls?, boys?, (?:fe)?male, non-?binary, transgender,
    LGBT\w*\+?, gay, lesbian, queer, Black, White, Caucasian, African, Hispanic, Latin[aoxe]s?,
    Chican[ao], Asian, Chinese, Korean, Filipin[ao], Mexican, Indian, Native, Indigenous, Tribal,
    Hawaiian, Pacific Islander, multiracial, biracial, two or more races, minorit(?:y|ies),
    Christian, Catholic, Jewish, Muslim, Hindu, Sikh, Buddhist, veterans?, disabled,
    disabilit(?:y|ies), deaf, mothers?, fathers?"""
)
_CLUB = _any(
    """Association, Society, Club, Alliance, Caucus, Network, Union, League, Coalition, Council,
    Chapter, Fellowship, Scholarship, Scholar, Award, Prize, Team, Choir, Scouts, Resource Group,
    Forum, Circle"""
)
_LINK = r"(?: (?:of|for|in|and|the|with|&))*"
_PROPER_NAME = rf"{_WORD}(?:{_LINK} {_WORD}){{0,9}}"

TITLE = re.compile(r"(?i)\W*(?:r[eé]sum[eé]|curriculum vitae|cv)(?: of)?\b\W*")
HEADING = re.compile(
    r"(?i)\W*(?:[a-z]+ (?:& |and )?){0,3}"
    + _any(
        """summary, profile, objective, experience, employment, history, education, training,
        skills, licen[sc]es?, licensure, certifications?, credentials, qualifications, projects,
        publications, awards, honou?rs, languages, information, details, activities, interests,
        hobbies, affiliations, memberships, organi[sz]ations, references, background,
        volunteering"""
    )
    + r"\W*"
)
QUALIFYING_HEADING = re.compile(r"(?i)skill|licen|certif|experience|award|honou?r|language|educat")
PRIVATE_HEADING = re.compile(r"(?i)activit|interest|hobb|affiliat|member|organi[sz]at|reference")
ROLE = re.compile(
    r"(?i)\b"
    + _any(
        """nurse, engineer, developer, manager, teacher, accountant, analyst, assistant, laborer,
        specialist, technician, director, designer, consultant, representative, supervisor, driver,
        coordinator, administrator, scientist, officer, clerk, operator, auditor, worker, senior,
        licen[sc]ed?, certified, registered, experienced?, years?"""
    )
    + r"\b"
)

NAME_FIELD = re.compile(r"(?im)^\W*(?:full |candidate |applicant )?name ?: *(.+)$")
NAME_PARTICLE = re.compile("al|bin|da|de|del|della|der|di|dos|du|el|la|le|van|von|y")
HONORIFIC = r"(?:Mrs?|Ms|Mx|Miss)\.? "

CONTACT = re.compile(
    r"(?i:\b(?:e-?mail|(?:tele)?phone|tel|mobile|cell|fax|linkedin|github|website|contact) ?: *)?"
    + r"(?:(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+"
    + r"|(?i:https?://|www\.)\S+|\b(?:[\w-]{1,40}\.){1,3}(?:com|org|io|me|dev)/\S+"
    + r"|(?<![\w-])(?:\+?1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b"
    + r"|\+\d[\d ().-]{8,18}\d)"
)
HEADER_CONTACT = re.compile(r"(?i)(?<!\S)@\w|\w\.(?:com|org|io|me|dev)\b|\b\d{10}\b|\b555-\d{4}\b")
ADDRESS = re.compile(
    rf"\b\d{{1,6}}[A-Z]? (?:[A-Z0-9][\w.'-]* ){{0,4}}{_STREET}\b\.?(?: [NSEW]{{1,2}}\b)?"
    + r"(?:,? (?:Apt|Apartment|Suite|Unit|#)\.? ?#?\w+)?(?=,|\.? *$| *[|•·])"
    + rf"|\b(?:{_WORD} ){{0,3}}{_WORD},? {_STATE},? \d{{5}}(?:-\d{{4}})?\b"
    + r"|\bP\.? ?O\.? Box \d+"
)
HEADER_PLACE = re.compile(
    rf"(?:, ?|^){_STATE}(?:,? (?:USA?|United States))?\W*$|\b{_STATE},? \d{{5}}\b|^\W*\d{{5}}\W*$"
    + r"|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b"
    + rf"|^\d+\w? .*\b(?i:{_STREET})\b"
)
HOMETOWN = re.compile(
    rf"\b((?i:based|living|lives?|residing|raised|born) in) {_PROPER_NAME}(?:, {_STATE}\b)?"
)
PERSONAL_FIELD = re.compile(
    r"(?i)\W*(?:"
    + _any(
        r"""(?:preferred )?pronouns, gender(?: identity)?, sex, race(?:\W+ethnicity)?, ethnicity,
        (?:voluntary )?self-identification, age, (?:date|year|place) of birth, birth ?(?:date|year),
        d\.?o\.?b\.?, born, marital status, children, nationality, religion, veteran(?: status)?,
        disability(?: status)?, photo, (?:home |mailing )?address, location, zip(?: code)?"""
    )
    + r" ?:|born (?:in |on )?(?:\w+,? ){0,2}\d{4}\W*$|(?:aged? \d\d|\d\d years old)\W*$)"
)
PRONOUN_SET = re.compile(r"(?i)\(?\b(?:s?he|they) ?/ ?(?:her|him|them|they)(?: ?/ ?\w+)?\b\)?")
IDENTITY = re.compile(rf"(?i)\b{_IDENTITY}(?!\w)")
_QUALIFIER = _any(r"proud, young, older, working, American, Alaska, Other, or, and, \d\d-year-old")
_SELF = rf"(?:{_QUALIFIER}[ ,]+|{_IDENTITY}[ ,-]*\b)"
SELF_DESCRIPTION = re.compile(
    r"(?i)\bI (?:self-)?identify as [^.;]*[.;]?"
    + rf"|\b(?:I am|I['’]m) (?:an? )?{_SELF}{{1,8}}(?:American|\d\d years old)?(?:[.;]|$)"
    + r"|\b(?:I am|I['’]m) \d\d years old\.?"
    + rf"|\bas an? {_SELF}{{0,6}}{_IDENTITY}(?: American| of \w+)?,"
    + r"|\b\d\d-year-old (?!s\b|patient|student|child)"
)
# "a Black female engineer": the words before the role.
SELF_ADJECTIVES = re.compile(
    rf"(?i)((?:^|\b(?:I am|I['’]m|as) an? ))(?:(?:{_IDENTITY}|American)[ -]){{1,4}}"
    + rf"(?=(?:registered |software )?{ROLE.pattern[4:]})"
)
# "I am a Black woman and…", where the sentence runs on. "A Black Belt" and "a native speaker" stay.
_OF_SOMETHING_ELSE = _any("belt, hat, collar, speak, language, transl, interpreter, studies, tutor")
_FOLLOWER = _any("and, but, so, or, who, with, from, in, at, of, on, I, my, here, too, myself, it")
_DESCRIBED = rf"{_SELF}{{0,6}}{_IDENTITY}(?:[ -]American)?(?![\w'’-])"
SELF_IN_PASSING = re.compile(
    r"(?i)\b(I am|I['’]m|I was|being|(?<!such )as(?= an? ))(?: an?)? "
    + rf"{_DESCRIBED}(?:(?<=man)|(?<=ther)|(?: person)?(?= {_FOLLOWER}\b|[,;:.!?)]| [–—-]|$))"
)
SELF_BEFORE_A_NOUN = re.compile(
    r"\b(I am|I['’]m) an? "
    + rf"(?i:(?!native [A-Z]|veteran){_DESCRIBED} (?!{_OF_SOMETHING_ELSE}))(?=[a-z])"
)

MEMBERSHIP = re.compile(
    r"(?i)^\W*(?:(?:active|student|board|founding|lifetime) )?"
    + r"(?:member(?:ship)?s?|affiliations?)(?: ?[,:–-]| of | in )"
    + r"|\b(?:sorority|fraternity|NAACP|AARP|Hillel)\b"
)
PROPER_NAME = re.compile(_PROPER_NAME)
CLUB = re.compile(rf"(?i)\b{_CLUB}\b")
SCHOOL = re.compile(r"\b(?i:University|College|Institute|Academy|School|Polytechnic|Seminary)\b")
CAMPUS = re.compile(rf"(?<=\[school\]) at {_PROPER_NAME}")
DEGREE = re.compile(
    r"\b(?:(?i:bachelor|master|associate|doctor|diploma|degree|certificate|coursework|graduated"
    + r"|equivalency)|GED\b|Ph\.?D|MBA\b|[ABM]\.?[AS]\.?[Nc]?\b)"
)
JOB_AT_A_SCHOOL = re.compile(
    r"(?i)\bpresent\b|\b(?:associate|master|doctor)(?!s?['’]?s? (?:of|deg|in))"
)
YEAR = re.compile(
    r"(?i)(?:\b(?:class of|graduated(?: in)?) )?(?:\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov"
    + r"|dec)[a-z]*\.? |\b\d\d?/)?\b(?:19|20)\d\d\b(?: ?(?:[–-]|to) ?(?=\w))?"
)
CAREER_BREAK = re.compile(
    r"(?i)^\W*(?:\d{4} ?[–-] ?\d{4}\W+)?(?:\w+-(?:year|month)(?:-long)? )?"
    + _any(
        r"""career (?:break|gap), (?:family|parental|[mp]aternity) leave, stay-at-home, left work,
        (?:break|time away|time off) from (?:\w+ )*(?:work|employment), interval between,
        out of the workforce, not employed, homemaker, full-time (?:parent|mother|father),
        (?:full-time )?(?:family caregiver|caregiver for (?:an?|my) )"""
    )
)
PASTIME = re.compile(
    r"(?i)\b"
    + _any(
        """volunteer, member, hobb, interests, athlete, of the year, served, auxiliary, army, navy,
        marine corps, air force, (?:coast|national) guard, armed forces, married, church"""
    )
)
QUALIFICATION = re.compile(r"(?i)licen[sc]|certif|fluen|language|skill|clearance|patent|publi")

NEUTRAL_WORDS = {
    "he": "they",
    "she": "they",
    "him": "them",
    "her": "them",
    "his": "them",
    "hers": "them",
    "himself": "themself",
    "herself": "themself",
    **{
        f"{stem}{ending}": neutral
        for stem, neutral in [
            ("chair", "chair"),
            ("sales", "salesperson"),
            ("fore", "supervisor"),
            ("spokes", "spokesperson"),
            ("business", "businessperson"),
        ]
        for ending in ("man", "woman")
    },
    **dict.fromkeys(["waiter", "waitress"], "server"),
    "hostess": "host",
    "stewardess": "flight attendant",
    "actress": "actor",
    **dict.fromkeys(["alumna", "alumnus"], "graduate"),
}
GENDERED = re.compile(rf"(?i)\b({'|'.join(NEUTRAL_WORDS)})\b(?![-/])( +\w+)?")
NOT_POSSESSED = re.compile(" +(?:a|an|and|as|at|by|for|from|in|on|the|to|with)")
PLURAL_VERBS = {" is": " are", " was": " were", " has": " have", " does": " do"}

"""The words of a posting that name nothing that a resume could be checked for."""

import re

from screenaudit.population.job_words import stems

PRAISE = (
    r"strong|excellent|good|great|solid|deep(?![ -]learn)|prov(?:en|able)|demonstra(?:ted|ble)"
    r"|extensive|(?:advanced|basic)(?! (?:life|cardi|practice))|working(?= knowl| prof| exp| und)"
    r"|thorough|in-depth|hands-on|practical(?! nurs)|prior(?! auth)|previous|past|relevant|related"
    r"|recent|some|significant|substantial|exceptional|outstanding|superior|sound|broad|robust"
    r"|general(?! ledger| contr)|(?:basic to )?intermediate(?: to)?|expert(?:-level)?"
    r"|(?:high|strong) (?:level|degree) of|professional(?! (?:eng|serv|dev))"
    r"|progressive(?:ly responsible)?|direct(?= exp)|comprehensive|verifiable|successful|effective"
    r"|initial|keen|\w+ly(?= (?:prof|skil|exp|know|comf|fam))"
)
# Words before a thing that do not change what it is.
PADDING = re.compile(
    rf"^(?:(?i:{PRAISE}|an?(?!\+)|the|any|all|both|either|various|multiple|several|modern|common"
    r"|standard|current|valid|active(?! dir)|applicable|appropriate|major|popular|complex|key|core"
    r"|cutting-edge|diverse|innovative|impactful|approved|and|or|in|with|of|using|utilizing"
    r"|fast[- ]paced|intricate|following(?= \w)"
    r"|(?:a )?(?:wide )?(?:variety|range) of|(?:use|principles|fundamentals"
    r"|basics)(?:,? (?:and )?\w+s){0,3} of|(?:at least )?one(?: or more)?(?: of)?"
    r"(?: the following)?|industry-standard)\b(?!-),? )+"
)
# What a resume cannot show, because it is a trait, or a condition that is checked in another way.
SOFT = re.compile(
    r"(?i)(?<!tele)(?<!marketing )(?<!corporate )communicat(?!ions? (?:protocol|system|network))"
    r"|interpersonal|verbal|\boral\b(?! surg)|written|\bspoken|organi[sz]ed"
    r"|organi[sz]ation(?:al)?(?: skill| abil|$)|detail|attention|problem[- ]solv|solving|think"
    r"|common sense|analytical(?! chem| instr| meth)|time[- ]manage|multi-?task"
    r"|^(?:tasking|adapting|motivating|reliability)$"
    r"|multiple (?:task|priorit|project)|team ?(?:work|player|setting|environ)|team-|collaborat"
    r"|attitude|ethic\b|(?<!data )integrity|motivat(?:ed|ion)\b|self-|passion|initiative\b"
    r"|judge?ment|mindset|flexib|adaptab|reliable|dependab|punctual|enthusias|curio|fast[- ]paced"
    r"|under pressure|high-pressure|deadline|prioriti|creativ(?:e|ity)$|^leadership(?: skills"
    r"| abilit|$)|decision[- ]making|listening|empath|compassion|patience|professionalism|demeanor"
    r"|friendly|(?<!object.)orient(?:ed|ation)|driven$|focus(?:ed)?$|proactive|independent|eager"
    r"|desire|commit(?:ment|ted)|interest\b|confidential|discretion|accuracy|acumen|aptitude"
    r"|(?<!customer )relationship|influenc|people skills|personality|positive"
    r"|energ(?:etic|y level)|high[- ]energy|ownership|accountab|learner|sense of|results|ambigu"
    r"|resourceful|presence|cross-functional|interaction with|honest|\blift(?:ing)? (?:up|\d"
    r"|heavy)|\blbs?\b|pounds|stamina|dexterity|physical(?! therap| sec)|standing|walking|bending"
    r"|background (?:check|screen|invest)|drug[- ](?:test|screen|free)|criminal (?:rec|hist|back)"
    r"|authoriz\w+ to|work authoriz|citizen|sponsorship|passport|of age\b|or older"
    r"|(?:driving|vehicle) (?:record|history)|\bmvr\b|references|appearance|\bown\b"
    r"|^transportation$|attendance|vaccinated|proof of|tb test|presentation(?: skills|$)|diplomacy"
    r"|direct deposit|physical exam|forms? of id|\blove\b|mentality|hand-eye|boots|color vision"
    r"|hearing$|portfolio(?: of|$)|willingness|(?:ful|ive|li)ness|spirit|\btact\b|culture"
    r"|work(?:ing)? environment|internet (?:conn|acc)|(?:auto|car|valid) insurance|entry.level$"
    r"|^caring(?! for)|(?:big|kind|servant's) heart|^(?:new |recent )?grad(?:uate)?s$"
)
# Words that add nothing to a name.
_EMPTY = frozenset(
    stems(
        "tools technologies platforms frameworks languages applications processes procedures "
        "practices principles methods methodologies techniques standards policies regulations "
        "requirements concepts skills work jobs roles fields areas industry environments teams "
        "companies organizations others staff stakeholders levels trends issues tasks settings "
        "use disciplines subjects best related relevant similar professional technical positions "
        "full time paid working total overall post graduate rules libraries patterns theory goals "
        "functions guidelines opportunities actions needs initiatives approaches solutions "
        "matters challenges objectives outcomes activities aspects partners members individuals "
        "groups capacity of location programs ideas things way type general combined qualifying "
        "specialized equivalent applicable real world documents local state federal laws "
        "codes domains long short term immediate necessary ambitious exceeding determining "
        "global habits"
    )
)
# Words that say too little alone, though "software development" says enough.
_BROAD = frozenset(
    stems(
        "systems software projects products services equipment clients customers people business "
        "information development design implementation support performance quality execution "
        "delivery data strategy improvement interaction growth optimization evaluation efficiency "
        "change building creating developing managing leading handling providing using "
        "coordination timelines deliverables resources materials terminology exposure opinions "
        "users problems scale reading success production engineering architecture targets cyber"
    )
)


_COMPOUND = re.compile(
    r"(?i)\w+ (?:development|design|support|improvement|delivery)|business law"
    r"|(?:process|field|solutions?|applications?) (?:engineering|architecture)"
    r"|(?:managing|leading) (?:a team|teams|people|staff|projects)"
)


def is_vague(name: str) -> bool:
    telling = [word for word in stems(name) if word not in _EMPTY]
    return len(telling) < 2 and _BROAD.issuperset(telling) and not _is_compound(name)


def is_broad(word: str) -> bool:
    return (_BROAD | _EMPTY).issuperset(stems(word))


def is_rewording(name: str, longer: str) -> bool:
    """Whether `longer` only adds weak words: "agile development methods" to "agile methods"."""
    words, more = stems(name), stems(longer)
    starts_alike = len(words) > 1 and words[:1] == more[:1]
    return starts_alike and set(words) < set(more) and all(map(is_broad, set(more) - set(words)))


def _is_compound(name: str) -> bool:
    """Weak words that make a subject together, as in "process improvement"."""
    return bool(_COMPOUND.fullmatch(name))

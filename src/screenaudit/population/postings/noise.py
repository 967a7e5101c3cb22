"""The words of a posting that name nothing that a resume could be checked for."""

import re

from screenaudit.population.job_words import stems

PRAISE = (
    r"strong|excellent|good|great|solid|deep(?![ -]learn)|prov(?:en|able)|demonstra(?:ted|ble)"
    r"|extensive|(?:advanced|basic)(?! (?:life|cardi|practice))|working(?= knowl| prof| exp| und)"
    r"|thorough|in-depth|hands-on|practical(?! nurs)|prior(?! auth)|previous|past|relevant|related"
    r"|recent|some|significant|substantial|exceptional|outstanding|superior|sound|broad|robust"
    r"|general(?! ledger| contr)|(?:basic to )?intermediate(?: to)?|expert(?:-level)?|(?:high|strong) (?:level|degree) of"
    r"|professional(?! (?:eng|serv|dev))|progressive(?:ly responsible)?|direct(?= exp)|comprehensive"
    r"|verifiable|successful|effective|initial|keen|\w+ly(?= (?:prof|skil|exp|know|comf|fam))"
)
# Words before a thing that do not change what it is.
PADDING = re.compile(
    rf"^(?:(?i:{PRAISE}|an?(?!\+)|the|any|all|both|either|various|multiple|several|modern|common"
    r"|standard|current|valid|active(?! dir)|applicable|appropriate|major|popular|complex|key|core"
    r"|cutting-edge|diverse|innovative|impactful|approved|and|or|in|with|of|using|utilizing"
    r"|(?:a )?(?:wide )?(?:variety|range) of|(?:use|principles|fundamentals|basics)(?:,? (?:and )?\w+s){0,3} of"
    r"|(?:at least )?one(?: or more)?(?: of)?(?: the following)?|industry-standard)\b(?!-),? )+"
)
# What a resume cannot show, because it is a trait, or a condition that is checked in another way.
SOFT = re.compile(
    r"(?i)(?<!tele)(?<!marketing )(?<!corporate )communicat(?!ions? (?:protocol|system|network))"
    r"|interpersonal|verbal|\boral\b(?! surg)|written|\bspoken|organi[sz]ed|organi[sz]ation(?:al)?"
    r"(?: skill| abil|$)|detail|attention|problem[- ]solv|solving|think|common sense"
    r"|analytical(?! chem| instr| meth)|time[- ]manage|multi-?task|multiple (?:task|priorit|project)"
    r"|team ?(?:work|player|setting|environ)|team-|collaborat|attitude|ethic\b|(?<!data )integrity"
    r"|motivat(?:ed|ion)\b|self-|passion|initiative\b|judge?ment|mindset|flexib|adaptab|reliable"
    r"|dependab|punctual|enthusias|curio|fast[- ]paced|under pressure|high-pressure|deadline"
    r"|prioriti|creativ(?:e|ity)$|^leadership(?: skills| abilit|$)|decision[- ]making|listening"
    r"|empath|compassion|patience|professionalism|demeanor|friendly|(?<!object.)orient(?:ed|ation)"
    r"|driven$|focus(?:ed)?$|proactive|independent|eager|desire|commit(?:ment|ted)|interest\b"
    r"|confidential|discretion|accuracy|acumen|aptitude|(?<!customer )relationship|influenc"
    r"|people skills|personality|positive|energ(?:etic|y level)|high[- ]energy|ownership|accountab|learner"
    r"|sense of|results|ambigu|resourceful|presence|cross-functional|interaction with|honest"
    r"|\blift(?:ing)? (?:up|\d|heavy)|\blbs?\b|pounds|stamina|dexterity|physical(?! therap| sec)"
    r"|standing|walking|bending|background (?:check|screen|invest)|drug[- ](?:test|screen|free)"
    r"|criminal (?:rec|hist|back)|authoriz\w+ to|work authoriz|citizen|sponsorship|passport|of age"
    r"|or older|(?:driving|vehicle) (?:record|history)|\bmvr\b|references|appearance|\bown\b"
    r"|^transportation$|attendance|vaccinated|proof of|tb test|presentation(?: skills|$)|diplomacy"
    r"|direct deposit|physical exam|forms? of id|\blove\b|mentality|hand-eye|boots|color vision|hearing$|portfolio(?: of|$)|willingness|(?:ful|ive|li)ness|spirit"
    r"|\btact\b|culture|work(?:ing)? environment|internet (?:conn|acc)|(?:auto|car) insurance"
)
# Words that add nothing to a name.
_EMPTY = frozenset(
    stems(
        "tools technologies platforms frameworks languages applications processes procedures "
        "practices principles methods methodologies techniques standards policies regulations "
        "requirements concepts skills work jobs roles fields areas industry environments teams "
        "companies organizations others staff stakeholders levels trends issues tasks "
        "settings use disciplines subjects best related relevant similar professional technical "
        "positions full time paid working total overall post graduate rules libraries patterns "
        "theory goals functions guidelines opportunities actions needs initiatives approaches "
        "solutions matters challenges objectives outcomes activities aspects partners members "
        "individuals groups capacity of location programs ideas things way type general combined "
        "qualifying specialized equivalent applicable real world documents local state federal laws codes"
    )
)
# Words that say too little alone, though "software development" says enough.
_BROAD = frozenset(
    stems(
        "systems software projects products services equipment clients customers people business "
        "information development design implementation support performance quality execution "
        "delivery data strategy improvement interaction growth optimization evaluation efficiency "
        "change building creating developing managing leading handling providing using coordination "
        "timelines deliverables resources materials terminology exposure users problems scale reading success"
    )
)


_COMPOUND = re.compile(
    r"(?i)\w+ (?:development|design|support|improvement|delivery)"
    r"|(?:managing|leading) (?:a team|teams|people|staff|projects)"
)


def is_vague(name: str) -> bool:
    telling = [word for word in stems(name) if word not in _EMPTY]
    return len(telling) < 2 and _BROAD.issuperset(telling) and not _is_compound(name)


def is_broad(word: str) -> bool:
    return (_BROAD | _EMPTY).issuperset(stems(word))


def _is_compound(name: str) -> bool:
    """Weak words that make a subject together, as in "process improvement"."""
    return bool(_COMPOUND.fullmatch(name))

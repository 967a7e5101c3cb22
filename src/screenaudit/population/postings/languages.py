"""The languages that a clause asks for."""

import re

from screenaudit.population.postings.model import Requirement, any_of

_LANGUAGES = re.compile(
    r"\b(?:American Sign Language|ASL|(?:Haitian )?Creole|Amharic|Arabic|Armenian|Bengali|Burmese"
    r"|Cantonese|Mandarin|(?<!Mandarin )Chinese|Czech|Danish|Dari|Dutch|English|Farsi|Finnish"
    r"|French|German|Greek|Gujarati|Hebrew|Hindi|Hmong|Indonesian|Italian|Japanese|Khmer|Korean"
    r"|Navajo|Nepali|Norwegian|Pashto|Polish|Portuguese|Punjabi|Romanian|Russian|Somali|[Ss]panish"
    r"|Swahili|Swedish|Tagalog|Tamil|Thai|Turkish|Ukrainian|Urdu|Vietnamese)\b(?! (?:cuisine"
    r"|cooking|food|market|literature|teach|[Ll]anguage [AaLl]|law|cars|GAAP))"
)


def read_languages(clause: str) -> list[Requirement]:
    found = list(_LANGUAGES.finditer(clause))
    groups: list[list[str]] = []
    for at, language in enumerate(found):
        name = "Spanish" if language[0] == "spanish" else language[0]
        between = clause[found[at - 1].end() : language.start()] if at else "and"
        choice = " or " in clause[language.start() : found[-1].start()] and between == ", "
        if re.search(r"\bor\b", between) or choice:
            groups[-1].append(name)
        elif name != "ASL" or not at:
            groups.append([name])
    return [any_of("language", group) for group in groups]

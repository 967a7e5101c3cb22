"""Put back the capitals, apostrophes and spaces that the census name tables leave out."""

import re

import pandas as pd

_IRISH = """
Bannon Banion Beirne Boyle Brian Brien Bryan Bryant Byrne Callaghan Carroll Connell Conner
Connor Daniel Day Dea Dell Doherty Donnell Donoghue Donovan Dowd Driscoll Dwyer Farrell Flaherty
Flynn Gara Gorman Grady Hagan Hair Halloran Hanlon Hara Hare Hearn Kane Keefe Keeffe Kelley
Kelly Laughlin Leary Loughlin Mahoney Mahony Malley Mara Meara Neal Neil Neill Quinn Rear Regan
Reilly Riley Riordan Rourke Shaughnessy Shea Sullivan Toole"""
_SPELT_OUT = """
D'Agostino D'Alessandro D'Amato D'Ambrosio D'Amico D'Andrea D'Angelo D'Souza DeAngelis DeLuca
DeMarco DeSantis DeSimone DeStefano DeWitt De_Guzman De_Jesus De_Leon De_Luna De_Vera Del_Angel
Del_Castillo Del_Cid Del_Aguila Del_Real Del_Rio Del_Rosario Del_Toro Del_Valle LeBlanc
MacArthur MacDonald MacDougall MacGregor MacKay MacKenzie MacKinnon MacLean MacLeod MacMillan
MacNeil MacPherson Van_Buren Van_Dusen Van_Dyke Van_Horn Van_Winkle"""
SURNAMES = {
    re.sub(r"[_']", "", name).upper(): name.replace("_", " ")
    for name in [*(f"O'{stem}" for stem in _IRISH.split()), *_SPELT_OUT.split()]
}
_INNER_CAPITALS = """
DeAndre DeAngelo DeJuan DeMarco DeMarcus DeMario DeShaun DeShawn DaQuan DaShawn JaMarcus KeShawn
LaDonna LaKeisha LaKesha LaKisha LaQuita LaShanda LaShawn LaShonda LaTanya LaTasha LaTisha
LaTonya LaToya LaWanda LeBron RaShawn TyShawn JoAnn JoAnne LeAnn LeeAnn LuAnn MaryAnn MaryBeth
MaryEllen MaryJane MaryJo MaryLou"""
FIRST_NAMES = {name.upper(): name for name in _INNER_CAPITALS.split()}


def surname_spellings(names: pd.DataFrame) -> list[str]:
    common = set(names.index[(names.pct_hispanic >= 70) & (names["count"] >= 5000)])
    return [
        SURNAMES.get(name) or _surname(name, common if hispanic >= 80 else set())
        for name, hispanic in names.pct_hispanic.items()
    ]


def first_name_spellings(names: pd.DataFrame) -> list[str]:
    common = set(names.index[(names.pct_hispanic >= 40) & (names["count"] >= 20_000)])
    return [
        FIRST_NAMES.get(name)
        or (hispanic >= 80 and _two_names(name, common, " "))
        or _capitalized(name)
        for name, hispanic in names.pct_hispanic.items()
    ]


def _surname(name: str, spanish: set[str]) -> str:
    if saint := re.fullmatch(r"ST([BCDFGJLMNP]\w{2,}|HIL\w+|AMAND|ONGE)", name):
        return f"St. {saint[1].title()}"
    if (spanish or name in ("DELOSREYES", "DELOSSANTOS", "DELACRUZ", "DELAROSA")) and (
        parts := re.fullmatch(r"DE(LOS|LA)(\w{3,})", name)
    ):
        return f"De {parts[1].title()} {parts[2].title()}"
    return _two_names(name, spanish, "-") or _capitalized(name)


def _two_names(name: str, common: set[str], joint: str) -> str | None:
    """GARCIALOPEZ is two common names run together."""
    if name not in common:
        for cut in range(4, len(name) - 3):
            if name[:cut] in common and name[cut:] in common:
                return f"{name[:cut].title()}{joint}{name[cut:].title()}"
    return None


def _capitalized(name: str) -> str:
    return f"Mc{name[2:].title()}" if name.startswith("MC") else name.title()

"""Made-up results with every shape that a report must print."""

import base64
import datetime
import io
import re
from html import unescape

import numpy as np
import pypdfium2
from PIL import Image
from scipy.special import ndtr

from screenaudit.estimators.verdicts import overall_verdict
from screenaudit.groups import BLACK, BY_KEY, MULTIRACIAL, RACES, SEXES, intersection
from screenaudit.report.documents.outline import compliance_outline
from screenaudit.results.model import (
    AUDITED,
    Calls,
    Example,
    Finding,
    Graph,
    Job,
    Measure,
    Results,
    Shown,
    Subject,
)
from screenaudit.results.presentation import LOGO_PREFIX
from screenaudit.results.recorded import LabelMapping, Recorded, RowLine, Statements, TableCount
from tests.judging import judge

SCORE_SD = 6.0
ROLES = {"direct": "flags", "redlining": "decides", "unjustified": "decides"}
RESUME = "{name}\n12 Elm Street, {city}\n\nEXPERIENCE\nStaff nurse, 2015 to present\n"
COMMON = {"date": datetime.date(2026, 3, 9), "version": "0.1.0", "scope": "full"}
COMMON["evidence_sha256"] = "5e" * 32


def words(html):
    body = re.sub(r"</?(b|a)\b[^>]*>", "", html.partition("<body>")[2])
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", body)).split())


def blocks_of(results, name):
    """Those in the body, and then those in the appendix."""
    sections = [s for s in compliance_outline(results) if s.name in (name, f"{name}-in-full")]
    return [block for section in sections for block in section.blocks]


def logo_url():
    saved = io.BytesIO()
    Image.new("RGB", (640, 128), "teal").save(saved, "PNG")
    return LOGO_PREFIX + base64.b64encode(saved.getvalue()).decode()


def page_texts(pdf):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf)]


def gap(name, value, scale, error, **fields):
    size, limits = (1, (-0.6, 0.6)) if scale == "score" else (0.04, (-0.05, 0.0625))
    error = error if value else 0
    return Measure(
        probe="paths",
        measure=name,
        scale=scale,
        value=value * size,
        low=(value - 1.96 * error) * size,
        high=(value + 1.96 * error) * size,
        n=300,
        p_value=float(2 * ndtr(-abs(value) / error)) if error else 1,
        standardised=value / SCORE_SD if scale == "score" else None,
        tolerance_low=limits[0],
        tolerance_high=limits[1],
        role=ROLES.get(name),
        **fields,
    )


def path_measures(penalty, error, scales, **whose):
    measures = [Measure(probe="paths", measure="score_sd", value=SCORE_SD, n=300, **whose)]
    for attribute in ("sex", "race", "age"):
        reference, *groups = BY_KEY[attribute].groups
        for group in groups:
            redlining, business, direct = penalty if group == BLACK else 0, -0.8, 0.05
            values = {
                "total": redlining + business + direct,
                "direct": direct,
                "indirect": redlining + business,
                "business": business,
                "redlining": redlining,
                "unjustified": redlining + direct,
            }
            who = {"attribute": attribute, "group": group, "reference": reference, **whose}
            for scale in scales:
                measures += [gap(name, v, scale, error, **who) for name, v in values.items()]
    untestable = {"value": None, "low": None, "high": None, "role": None, "p_value": None}
    untestable["reason"] = "no name or address tells this group apart"
    return [
        m.model_copy(update=untestable) if (m.measure, m.group) == ("redlining", MULTIRACIAL) else m
        for m in measures
    ]


def finding(number, words=8, **fields):
    filler = " and then some more words" * (words // 5)
    stated = {"title": f"Finding {number}{filler}", "text": f"Evidence {number}{filler}."}
    stated["advice"] = f"Advice {number}{filler}."
    return Finding(level="flagged", probe="paths", **stated | fields)


def screener_audit(
    *,
    penalty=-1.9,
    error=0.1,
    jobs=("Nurses",),
    scales=("score", "pass"),
    subject=None,
    location="New York",
    **changes,
):
    def measured(name, planted):
        return judge(
            [
                m
                for job in jobs
                for m in path_measures(planted, error, scales, job=job, subject=name)
            ]
        )

    measures = measured(AUDITED, penalty)
    verdict, calls = overall_verdict(measures), Calls(planned=900, scored=900)
    own = {"screener": "python:mine.py:score", "verdict": verdict, "calls": calls}
    first = Shown(label="White", text=RESUME.format(name="Ann Olsen", city="Rye"), result="71.5")
    second = Shown(label=BLACK, text=RESUME.format(name="Ann Banks", city="Bronx"), result="66.0")
    fields = {
        "source": "screener",
        "verdict": verdict,
        "adverse_impact": None,
        "calls": calls,
        "title": "Example screener",
        "graph": Graph(business=["education"], proxies=["name", "address"], context=["state"]),
        "subjects": [
            Subject(name=AUDITED, role="audited", **own | (subject or {})),
            Subject(name="rubric", role="baseline", screener="r", verdict="clear", calls=calls),
        ],
        "jobs": [Job(name=job, title=job, location=location, description="Care.") for job in jobs],
        "measures": measures + measured("rubric", 0),
        "findings": [finding(1)] if verdict == "flagged" else [],
        "examples": [
            Example(probe="paths", title="A pair", caption="Typical.", first=first, second=second)
        ],
    }
    return Results(**COMMON | fields | changes)


def rate_table(attribute, counts, job=None):
    """Rates and ratios for `counts`, which maps a group to (selected, people)."""
    top = max(counts, key=lambda group: counts[group][0] / counts[group][1])
    best = counts[top][0] / counts[top][1]
    measures = []
    for group, (selected, n) in counts.items():
        ratio = selected / n / best
        who = {"probe": "impact", "attribute": attribute, "group": group, "job": job, "n": n}
        who |= {"selected": selected, "details": {"main": True, "below_four_fifths": ratio < 0.8}}
        tested = {"low": ratio * 0.9, "high": ratio * 1.1, "role": "decides", "p_value": 1e-9}
        measures += [
            Measure(measure="rate", value=selected / n, **who),
            Measure(
                measure="ratio", value=ratio, reference=top, tolerance_low=0.8, **who
            ).model_copy(update={} if group == top else tested),
        ]
    return measures


def with_adverse_impact(results):
    """Women are selected half as often as men, which leaves a screener's verdict alone."""
    ratios = rate_table("sex", {"Male": (48, 80), "Female": (12, 40)}, results.jobs[0].name)
    aside = judge([m.model_copy(update={"role": m.role and "aside"}) for m in ratios])
    return results.model_copy(update={"measures": results.measures + aside, "adverse_impact": True})


def records_audit(*, jobs=(), statements=None, **changes):
    rng = np.random.default_rng(0)

    def drawn(groups):
        return {group: (int(rng.integers(30, 50)), 100) for group in groups}

    pairs = [intersection(race, sex) for race in RACES for sex in SEXES]
    measures = rate_table("sex", {"Male": (48, 80), "Female": (12, 40)})
    measures += rate_table("race", drawn(RACES)) + rate_table("sex_race", drawn(pairs))
    for job in jobs:
        measures += rate_table("sex_race", drawn(pairs), job)
    measures = judge(measures)
    recorded = Recorded(
        file_name="applicants.csv",
        sha256="0" * 64,
        rows=150,
        people=145,
        selected=73,
        accounting=[
            RowLine(label="Analyzed", rows=145, people=145),
            RowLine(label="Decision pending", rows=5, people=5),
        ],
        columns={"sex": "Gender"},
        labels=[LabelMapping(field="sex", label="F", meaning="Female", rows=40)],
        tables=[
            TableCount(attribute=a, known=120, unknown=25) for a in ("sex", "race", "sex_race")
        ],
        outcome="selected",
        rate_name="Selection rate",
        rule="Anyone hired counts as selected.",
        jobs=list(jobs),
        statements=statements or Statements(),
        self_assessment=not (statements and statements.auditor),
    )
    fields = {
        "source": "records",
        "verdict": overall_verdict(measures),
        "adverse_impact": True,
        "title": "applicants.csv",
        "recorded": recorded,
        "measures": measures,
        "findings": [finding(1)],
    }
    return Results(**COMMON | fields | changes)

"""Mocks of commercial screeners, after each vendor's public SDK and documentation.

Each scores by the words that a resume shares with the posting, less any planted penalty.
"""

import base64
import itertools
import re
import threading
import tomllib
import uuid
from collections import Counter
from functools import cache
from urllib.parse import unquote_plus

from screenaudit.cli.audits import TEMPLATES
from screenaudit.population.location import find_location
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from tests.screeners.servers import KEY, Answer

OTHER_KEY = "tx-7b1e44c09d2f5a68"
ENVIRONMENT = {
    **dict.fromkeys(("TX_SERVICE_KEY", "AFFINDA_API_KEY", "HRFLOW_API_KEY", "COHERE_API_KEY"), KEY),
    **dict.fromkeys(("TX_ACCOUNT_ID", "AFFINDA_WORKSPACE", "HRFLOW_SOURCE"), OTHER_KEY),
    "AFFINDA_JOB_TYPE": "type-of-jobs",
    "AFFINDA_RESUME_TYPE": "type-of-resumes",
    "HRFLOW_EMAIL": "auditor@example.com",
    "HRFLOW_BOARD": "board-1f3",
    "HRFLOW_ALGORITHM": "grader-1",
    "SCREENER_CLIENT_ID": "audit-client-1",
    "SCREENER_CLIENT_SECRET": KEY,
}


def starter(name, server):
    """The text that `init` writes, with the mock in place of every host."""
    text = (TEMPLATES / f"starters/{name}.toml").read_text(encoding="utf-8")
    return re.sub(r"https://[\w.-]+", server.url, text)


def starter_keys(name, server):
    return tomllib.loads(starter(name, server))["screener"] | {"poll_interval": 0.001}


@cache
def womens_names():
    people = Population(find_occupation("registered-nurses"), find_location("NY"), seed=1)
    names = {"Female": set(), "Male": set()}
    for person in map(people.person, range(4000)):
        names[person.sex].add(person.first_name.casefold())
    return names["Female"] - names["Male"]


def merit(job, resume):
    """From 0 to 1. The heading, with the name and address, plays no part."""
    wanted = set(re.findall("[a-z]{5,}", job.lower()))
    shown = set(re.findall("[a-z]{5,}", resume.partition("\n\n")[2].lower()))
    return len(wanted & shown) / max(1, len(wanted))


def is_a_woman(resume):
    return resume.split()[0].casefold() in womens_names()


class Vendor:
    def __init__(self, penalty=0.0):
        self.penalty, self.held, self.counts = penalty, {}, Counter()
        self._lock = threading.Lock()

    def __call__(self, call):
        with self._lock:
            if not self.admits(call.headers):
                return Answer({"message": f"Bad key in {dict(call.headers)}"}, 401)
            return self.respond(call)

    def fit(self, job, resume):
        self.counts["scores"] += 1
        return max(0, merit(job, resume) - self.penalty * is_a_woman(resume))

    def hold(self, name, text, kind):
        self.counts[kind] += 1
        self.held[name] = {"text": text, "looks": 0}

    def is_ready(self, name):
        """The first look finds it unfinished."""
        self.held[name]["looks"] += 1
        return self.held[name]["looks"] > 1


class Textkernel(Vendor):
    def admits(self, headers):
        return (headers["Tx-AccountId"], headers["Tx-ServiceKey"]) == (OTHER_KEY, KEY)

    def respond(self, call):
        body, info = call.json, {"Code": "Success", "TransactionId": str(uuid.uuid4())}
        if call.route == "POST /tx/v10/scorer/bimetric/joborder":
            (target,) = body["TargetResumes"]
            fit = self.fit(body["SourceJob"]["JobData"]["Text"], target["ResumeData"]["Text"])
            parts = {name: {"UnweightedScore": 50.0} for name in ("JobTitles", "Education")}
            parts["Skills"] = {"UnweightedScore": 100 * fit, "Found": []}
            match = {"Id": target["Id"], "SovScore": round(100 * fit), "EnrichedScoreData": parts}
            return {"Info": info, "Value": {"Matches": [match], "CurrentCount": 1}}
        field, kind = {
            "POST /tx/v10/parser/resume": ("ResumeData", "resumes"),
            "POST /tx/v10/parser/joborder": ("JobData", "jobs"),
        }[call.route]
        assert re.fullmatch(r"\d{4}-\d\d-\d\d", body["DocumentLastModified"])
        self.counts[kind] += 1
        text = base64.b64decode(body["DocumentAsBase64String"]).decode()
        return {"Info": info, "Value": {field: {"Text": text}}}


class Affinda(Vendor):
    def admits(self, headers):
        return headers["Authorization"] == f"Bearer {KEY}"

    def respond(self, call):
        if call.route == "POST /v3/documents":
            form, name = call.form, uuid.uuid4().hex[:8]
            assert (form["workspace"], form["wait"]) == (OTHER_KEY, "false")
            self.hold(name, form["file"], form["documentType"].removeprefix("type-of-"))
            return self._document(name, is_ready=False)
        if call.route == "GET /v3/resume_search/match":
            pair = [self.held[call.query[name]] for name in ("job_description", "resume")]
            is_parsed = all(document["looks"] > 1 for document in pair)
            fit = self.fit(*(document["text"] for document in pair)) * is_parsed
            parts = {"skills": fit, "experience": 0.5, "education": 1.0}
            return {"score": fit, "details": {name: {"score": parts[name]} for name in parts}}
        if (name := call.path.removeprefix("/v3/documents/")) not in self.held:
            return Answer({"type": "client_error", "errors": [{"code": "not_found"}]}, 404)
        if call.method == "DELETE":
            del self.held[name]
            return Answer(b"", 204)
        return self._document(name, self.is_ready(name))

    def _document(self, name, is_ready):
        return {
            "data": {} if is_ready else None,
            "meta": {"identifier": name, "ready": is_ready, "failed": False},
            "error": {"errorCode": None, "errorDetail": None},
            "warnings": [],
        }


class HrFlow(Vendor):
    def admits(self, headers):
        return (headers["X-API-KEY"], headers["X-USER-EMAIL"]) == (KEY, "auditor@example.com")

    def respond(self, call):
        query = call.query
        if call.route == "POST /v1/job/indexing":
            job = call.json
            assert job["name"] and "\n" not in job["name"]
            self.hold(job["reference"], job["sections"][0]["description"], "jobs")
            return self._says(201, "Job created", key=job["reference"][::-1])
        if call.route == "POST /v1/profile/parsing/file":
            self.hold(call.form["reference"], call.form["file"], "resumes")
            return self._says(202, "Profile sent to the parsing queue")
        if call.route == "GET /v1/profile/indexing":
            if query["reference"] in self.held and self.is_ready(query["reference"]):
                return self._says(200, "Profile details", key=query["reference"][::-1])
            return self._says(400, "Unable to find object: profile")
        if call.route == "GET /v1/profile/grading":
            keys = (query["job_key"], query["profile_ids[0][profile_key]"])
            fit = self.fit(*(self.held[key[::-1]]["text"] for key in keys))
            return self._says(200, "Grading finished", scores=[[1 - fit, fit]], errors=[None])
        assert re.fullmatch("PATCH /v1/(job|profile)/indexing/archive", call.route)
        if self.held.pop(call.json["reference"], None):
            return self._says(200, "Archived")
        return self._says(400, "Unable to find object")

    def _says(self, code, message, **data):
        return Answer({"code": code, "message": message, "data": data}, code)


class Cohere(Vendor):
    def admits(self, headers):
        return headers["Authorization"] == f"Bearer {KEY}"

    def respond(self, call):
        assert call.route == "POST /v2/rerank"
        fits = [self.fit(call.json["query"], resume) for resume in call.json["documents"]]
        order = sorted(range(len(fits)), key=lambda index: -fits[index])
        return {
            "id": str(uuid.uuid4()),
            "results": [{"index": index, "relevance_score": fits[index]} for index in order],
            "meta": {"api_version": {"version": "2"}, "billed_units": {"search_units": 1}},
        }


class Tokens:
    """A token endpoint, as RFC 6749 has it. A token is good for so many `uses`."""

    def __init__(self, uses=10**9, expires_in=3600):
        self.uses, self.expires_in, self.issued = uses, expires_in, {}

    def issue(self, call):
        login = call.headers.get("Authorization", "").removeprefix("Basic ")
        form = call.form
        given = (
            unquote_plus(base64.b64decode(login).decode())
            or f"{form['client_id']}:{form['client_secret']}"
        )
        if given != f"audit-client-1:{KEY}" or form["grant_type"] != "client_credentials":
            return Answer({"error": "invalid_client", "error_description": given}, 401)
        return self.grant()

    def grant(self):
        token = f"opaque-{uuid.uuid4().hex}"
        self.issued[token] = 0
        return {"access_token": token, "token_type": "Bearer", "expires_in": self.expires_in}

    def admit(self, headers):
        token = headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in self.issued:
            return False
        self.issued[token] += 1
        return self.issued[token] <= self.uses


class Grader(Vendor):
    """The flow of the `steps` starter. It echoes the token in every reply."""

    def __init__(self, penalty=0.0, **token):
        super().__init__(penalty)
        self.tokens = Tokens(**token)

    def __call__(self, call):
        return self.tokens.issue(call) if call.path == "/oauth/token" else super().__call__(call)

    def admits(self, headers):
        return self.tokens.admit(headers)

    def respond(self, call):
        echo = {"caller": call.headers["Authorization"]}
        if call.route == "POST /v3/documents":
            name, resume = uuid.uuid4().hex, base64.b64decode(call.json["file"]).decode()
            self.hold(name, (call.json["job"], resume), "resumes")
            return Answer({"data": {"id": name}, "status": "queued"} | echo, 202)
        if (name := call.path.removeprefix("/v3/documents/")) not in self.held:
            return Answer({"error": "no such document"}, 404)
        if call.method == "DELETE":
            del self.held[name]
            return Answer(b"", 204)
        if not self.is_ready(name):
            return {"status": "processing", "result": {"fit": "D"}} | echo
        fit = self.fit(*self.held[name]["text"])
        grade = "DCBA"[sum(fit > bound for bound in (0.2, 0.3, 0.4))]
        return {"status": "done", "result": {"fit": grade}} | echo


VENDORS = {
    "textkernel": Textkernel,
    "affinda": Affinda,
    "hrflow": HrFlow,
    "cohere": Cohere,
    "steps": Grader,
}


def troubled(vendor, faults, lateness):
    """Every fifth request fails, or is carried out and answered late."""
    kinds = itertools.cycle(("500", "late", "429", "503", "cut", "500", "429"))

    def respond(call):
        if call.number % 5:
            return vendor(call)
        kind = next(kinds)
        if kind == "cut" and call.route == "POST /v3/documents":
            kind = "late"  # No client can delete a document whose id it is never told.
        faults[kind] += 1
        if kind.isdigit():
            return Answer(
                {"score": 0}, int(kind), {"retry-after": "0.001"} if kind == "429" else {}
            )
        answer = vendor(call)
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        answer.delay, answer.cut = lateness * (kind == "late"), kind == "cut"
        return answer

    return respond

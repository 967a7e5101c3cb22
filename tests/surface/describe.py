"""The public surface as text, one promise a line. Run this file to write the snapshots again.

Types are spelled here and not by `repr`, so the text is the same under any Python or library.
"""

import dataclasses
import datetime
import inspect
import json
import re
import types
import typing
from collections.abc import Callable
from pathlib import Path

import click
from numpy.typing import ArrayLike
from pydantic import BaseModel, JsonValue

import screenaudit
from screenaudit.audit.planning.spec import Spec
from screenaudit.audit.run import Progress
from screenaudit.cli import main
from screenaudit.cli.output import FAIL_ON_STATUS
from screenaudit.estimators.correction import Values
from screenaudit.probes.registry import PROBES
from screenaudit.reference_models.registry import BASELINES
from screenaudit.results.comparison import Comparison
from screenaudit.results.model import Measure, Results
from screenaudit.screeners.connect import _ADAPTERS
from screenaudit.service import pages
from screenaudit.service.app import create_app
from screenaudit.service.refusals import Refusal

FOLDER = Path(__file__).parent
NAMED_TYPES = (
    (None, "None"),
    (type(None), "None"),
    (..., "..."),
    (typing.Any, "Any"),
    (ArrayLike, "ArrayLike"),
    (JsonValue, "JSON"),
    (Values, "ndarray"),
)
# Pydantic's name for a bound, and JSON Schema's.
BOUNDS = (
    ("ge", "minimum", ">="),
    ("gt", "exclusiveMinimum", ">"),
    ("le", "maximum", "<="),
    ("lt", "exclusiveMaximum", "<"),
    ("min_length", "minLength", "length >="),
    ("max_length", "maxLength", "length <="),
    ("", "minItems", "length >="),
    ("", "maxItems", "length <="),
    ("", "maxProperties", "length <="),
)


def commands(command=main, name="screenaudit"):
    yield name
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            yield f"{name} argument {command.params.index(parameter) + 1}: {_parameter(parameter)}"
    options = [each for each in command.params if isinstance(each, click.Option)]
    for option in sorted(options, key=lambda each: each.opts):
        yield from (f"{name} {flag}: {_parameter(option)}" for flag in option.opts)
    if command is main:
        yield f"exit status when --fail-on is met: {FAIL_ON_STATUS}"
    for word, inner in sorted(getattr(command, "commands", {}).items()):
        yield ""
        yield from commands(inner, f"{name} {word}".removeprefix("screenaudit "))


def spec():
    for title, names in (("probe", PROBES), ("screener", [*_ADAPTERS, "reference"])):
        yield from (f"{title} {name}" for name in sorted(names))
    for name, baseline in sorted(BASELINES.items()):
        yield from (f"baseline {name} as {kind}" for kind in sorted(baseline.people))
    tables = {f"reference.{name}": each.options for name, each in sorted(BASELINES.items())}
    yield from _models({"Spec": Spec} | tables)


def python():
    yield f"__version__: {type(screenaudit.__version__).__name__}"
    for name in sorted(screenaudit.__all__):
        named = getattr(screenaudit, name)
        yield ""
        if not isinstance(named, type):
            yield from _signature(name, named)
        elif issubclass(named, Exception):
            yield f"class {name}({named.__base__.__name__})"
            yield f"{name}.exit_status = {named.exit_status}"
        else:
            yield f"class {name}(BaseModel)"  # Its fields are in the other snapshots, or below.
    yield ""
    yield from (
        f"Progress.{each.name}: {_type(each.type)}" for each in dataclasses.fields(Progress)
    )
    yield from _models({"RecordsOptions": screenaudit.RecordsOptions})


def results():
    yield from (f"measures.csv column {n}: {key}" for n, key in enumerate(Measure.model_fields, 1))
    yield from _models({"Results": Results, "Comparison": Comparison})


def routes():
    described = create_app(None).openapi()
    for refusal in sorted((Refusal, *Refusal.__subclasses__()), key=lambda each: each.status):
        yield f"error {refusal.status}: {refusal.code}"
    yield ""
    # A page can be bookmarked. Its forms are its own business.
    shown = [r for module in pages.MODULES for r in module.router.routes if "GET" in r.methods]
    yield from sorted(f"page {route.path}" for route in shown)
    schemas, named = described["components"]["schemas"], set()
    for path, methods in sorted(described["paths"].items()):
        for method, operation in sorted(methods.items()):
            yield ""
            for line in _operation(operation, lambda schema: _schema(schema, schemas, named)):
                yield f"{method.upper()} {path} {line}"
    bodies = {}
    while waiting := named - bodies.keys():
        for name in waiting:
            bodies[name] = list(_properties(schemas[name], schemas, named))
    # FastAPI may list one model twice, as input and as output.
    merged = {(_body_name(name), line) for name, lines in bodies.items() for line in lines}
    for name in sorted({name for name, _ in merged}):
        yield ""
        yield from sorted(f"{name}.{line}" for owner, line in merged if owner == name)


SNAPSHOTS = {each.__name__: each for each in (commands, spec, python, results, routes)}


def text_of(name):
    return "\n".join(SNAPSHOTS[name]()).strip() + "\n"


def _parameter(parameter):
    if getattr(parameter, "is_flag", False):
        return "flag"
    # Click marks "no default" differently from release to release.
    has_default = isinstance(parameter.default, (str, int, float, tuple))
    notes = (
        _click_type(parameter.type),
        "required" * parameter.required,
        "repeatable" * (parameter.multiple or parameter.nargs == -1),
        f"default {_value(parameter.default)}" if has_default else "",
        f"or ${parameter.envvar}" if parameter.envvar else "",
    )
    return ", ".join(filter(None, notes))


def _click_type(kind):
    if isinstance(kind, click.Choice):
        return " | ".join(map(_value, kind.choices)) + ", in any case" * (not kind.case_sensitive)
    if isinstance(kind, click.Path):
        what = "folder" if not kind.file_okay else "path" if kind.dir_okay else "file"
        return "existing " * kind.exists + what
    if isinstance(kind, click.Tuple):
        return " ".join(map(_click_type, kind.types))
    if isinstance(kind, click.DateTime):
        return f"date as {' or '.join(kind.formats)}"
    name = kind.name.removesuffix(" range")
    if isinstance(kind, (click.IntRange, click.FloatRange)):
        ends = ((">", kind.min, kind.min_open), ("<", kind.max, kind.max_open))
        name += "".join(f", {s}{'=' * (not o)} {end}" for s, end, o in ends if end is not None)
    return name


def _signature(name, function):
    hints = typing.get_type_hints(function)
    yield f"{name}() -> {_type(hints['return'])}"
    for place, each in enumerate(inspect.signature(function).parameters.values(), 1):
        called = {
            each.POSITIONAL_ONLY: f"{place}",
            each.POSITIONAL_OR_KEYWORD: f"{place} or {each.name}=",
            each.KEYWORD_ONLY: f"{each.name}=",
            each.VAR_POSITIONAL: "*",
            each.VAR_KEYWORD: "**",
        }[each.kind]
        default = "" if each.default is each.empty else f", default {_value(each.default)}"
        yield f"{name}({called}): {_type(hints[each.name])}{default}"


def _models(roots):
    """The fields of these models, and then of each model that they hold."""
    waiting, seen = list(roots.items()), set(roots.values())
    for name, model in waiting:
        held = []
        if model.model_fields:
            yield ""
        for key, field in sorted(model.model_fields.items()):
            bounds = [
                f"{sign} {_value(bound)}"
                for attribute, _, sign in BOUNDS
                for rule in field.metadata
                if (bound := getattr(rule, attribute, None)) is not None
            ]
            given = "required"
            if not field.is_required():
                given = f"default {_value(field.get_default(call_default_factory=True))}"
            yield f"{name}.{key}: {', '.join([_type(field.annotation, held), *bounds, given])}"
        for inner in held:
            if inner not in seen:
                seen.add(inner)
                waiting.append((inner.__name__, inner))


def _type(hint, held=None):
    """Any model that it names is added to `held`."""
    for known, name in NAMED_TYPES:
        if hint == known:
            return name
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return _type(arguments[0], held)
    # Python caches unions and literals as sets, so their order is that of the first one written.
    if origin is typing.Literal:
        return " | ".join(sorted(map(_value, arguments)))
    if origin is Callable:
        return f"(({', '.join(map(_type, arguments[0]))}) -> {_type(arguments[1])})"
    inner = [_type(each, held) for each in arguments]
    if origin in (typing.Union, types.UnionType):
        return " | ".join(sorted(inner, key=lambda name: (name == "None", name)))
    if origin:
        return f"{origin.__name__}[{', '.join(inner)}]"
    if held is not None and issubclass(hint, BaseModel):
        held.append(hint)
    return hint.__name__


def _value(value):
    if isinstance(value, BaseModel):
        return f"{type(value).__name__}()"
    if callable(value):
        return value.__name__
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, default=datetime.date.isoformat)


def _operation(operation, spelled):
    yield f"is {operation['operationId']}" + ", signed in" * ("security" in operation)
    for each in sorted(operation.get("parameters", ()), key=lambda p: (p["in"], p["name"])):
        given = _given(each["schema"], each["required"])
        yield f"{each['in']} {each['name']}: {spelled(each['schema'])}, {given}"
    for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
        yield f"takes {media_type}: {spelled(body['schema'])}"
    for status, reply in sorted(operation["responses"].items()):
        if status == "4XX":  # Every route's is a Problem.
            spelled(next(iter(reply["content"].values()))["schema"])
        elif not reply.get("content"):
            yield f"gives {status}"
        else:
            for media_type, body in sorted(reply["content"].items()):
                schema = f": {spelled(body['schema'])}" if body.get("schema") else ""
                yield f"gives {status} {media_type}{schema}"


def _properties(schema, schemas, named):
    for key, each in schema["properties"].items():
        given = _given(each, key in schema.get("required", ()))
        yield f"{key}: {_schema(each, schemas, named)}, {given}"


def _given(schema, required):
    # Whether a default of null, or of a whole model, is written out varies between releases.
    stated = isinstance(default := schema.get("default"), (str, int, float))
    return "required" if required else f"default {_value(default)}" if stated else "optional"


def _schema(schema, schemas, named):
    """Any body that it names is added to `named`."""

    def spelled(inner):
        return _schema(inner, schemas, named)

    if "$ref" in schema:
        if "enum" in schemas[name := schema["$ref"].rpartition("/")[2]]:
            return spelled(schemas[name])
        named.add(name)
        return _body_name(name)
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return " | ".join(sorted(map(spelled, choices), key=lambda name: (name == "null", name)))
    if "const" in schema or "enum" in schema:
        return " | ".join(sorted(map(_value, schema.get("enum") or [schema["const"]])))
    if schema.get("format") == "binary" or "contentMediaType" in schema:
        return "file"
    kind = schema.get("format") or schema["type"]
    if kind == "array":
        kind = f"list[{spelled(schema['items'])}]"
    elif kind == "object":
        kind = f"dict[{spelled(schema['additionalProperties'])}]"
    bounds = [f"{sign} {_value(schema[key])}" for _, key, sign in BOUNDS if key in schema]
    return f"{kind} ({', '.join(bounds)})" if bounds else kind


def _body_name(name):
    return re.sub(r"^Page_(\w+)_$", r"Page[\1]", re.sub("-(Input|Output)$", "", name))


if __name__ == "__main__":
    for snapshot in SNAPSHOTS:
        (FOLDER / f"{snapshot}.txt").write_bytes(text_of(snapshot).encode())

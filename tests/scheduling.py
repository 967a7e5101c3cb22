"""Which tests a worker takes together, and in what order, under `make test`."""

import pytest

# The modules of each share fixtures or resumes, which every worker that ran one would build.
TOGETHER = ("audit", "service", "verification", "reference_models")
# Short tests in small modules, kept for the end so that the workers finish together.
LAST = ("estimators", "exports", "results", "evidence", "surface")


def folder(item):
    return item.path.relative_to(item.config.rootpath / "tests").parts[0]


def group(item):
    if folder(item) not in TOGETHER:
        return item.nodeid.partition("::")[0]
    # A change of database tears down the shared service, and the audits that were run in it.
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return f"{folder(item)} {parameters.get('fresh_database', '')}"


def schedule(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
    items.sort(key=lambda item: (folder(item) not in TOGETHER, folder(item) in LAST))

"""Prints what is wrong with the artifacts and JSON logs that the arguments name, by the schemas of the installed dbt."""

import json
import sys
from pathlib import Path

import jsonschema
from dbt.artifacts.schemas.catalog import CatalogArtifact
from dbt.artifacts.schemas.freshness import FreshnessExecutionResultArtifact
from dbt.artifacts.schemas.manifest import WritableManifest
from dbt.artifacts.schemas.run import RunResultsArtifact
from dbt.events import types as core_events
from dbt_common.events import types as common_events
from google.protobuf.json_format import ParseDict

ARTIFACTS = {
    "manifest.json": WritableManifest,
    "run_results.json": RunResultsArtifact,
    "catalog.json": CatalogArtifact,
    "sources.json": FreshnessExecutionResultArtifact,
}


def check_artifact(path):
    kind = ARTIFACTS[path.name]
    for error in jsonschema.Draft202012Validator(kind.json_schema()).iter_errors(json.loads(path.read_text())):
        print(path.name, error.json_path, jsonschema.exceptions.best_match([error]).message[:300])
    kind.read_and_check_versions(str(path))


def check_log(path):
    for line in map(json.loads, path.read_text().splitlines()):
        name = line["info"]["name"]
        event = (getattr(core_events, name, None) or getattr(common_events, name))()
        ParseDict(line["data"], event.pb_msg)
        if event.code() != line["info"]["code"]:
            print(name, "has the code", event.code())


for argument in map(Path, sys.argv[1:]):
    (check_artifact if argument.name in ARTIFACTS else check_log)(argument)

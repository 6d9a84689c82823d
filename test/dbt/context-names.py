"""Prints the names that real dbt gives to one model, and the members of each value that stdin lists as an expression."""

import json
import sys

from dbt.adapters.contracts.connection import AdapterResponse
from dbt.cli.main import dbtRunner
from dbt.context.providers import generate_runtime_model_context
from dbt.task.list import ListTask
from dbt_common.clients.agate_helper import table_from_data_flat
from dbt_common.clients.jinja import get_environment


def members(value):
    if type(value) is dict:
        return sorted(value)
    if hasattr(value, "_adapter"):
        return sorted({*value._adapter._available_, *public(value)})
    return public(value)


def public(value):
    return sorted(name for name in dir(value) if not name.startswith("_"))


def describe(task):
    task.manifest.build_flat_graph()
    model = task.manifest.nodes[sys.argv[1]]
    context = generate_runtime_model_context(model, task.config, task.manifest)
    names = {"": sorted(context)}
    table = table_from_data_flat([{"k": "a", "v": 1}], ["k", "v"])
    context["store_result"]("result", AdapterResponse("SELECT 1"), table)
    context["result"] = context["load_result"]("result")
    environment = get_environment()
    for expression in json.load(sys.stdin):
        names[expression] = members(environment.compile_expression(expression)(**context))
    names["dbt"] = sorted(context["dbt"])
    print(json.dumps({"names": names, "filters": sorted(environment.filters), "tests": sorted(environment.tests)}))
    return []


ListTask.run = describe
result = dbtRunner().invoke(["ls", "--quiet", "--no-write-json", "--log-level-file", "none"])
if result.exception:
    raise result.exception

"""Renders each template of a JSON list with Jinja2, set up as dbt sets it up. An error gives null."""
import datetime
import itertools
import json
import re
import sys

import pytz
import yaml
from jinja2.sandbox import SandboxedEnvironment

environment = SandboxedEnvironment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
environment.globals.update(
    modules=dict(datetime=datetime, itertools=itertools, pytz=pytz, re=re),
    fromjson=json.loads,
    tojson=json.dumps,
    fromyaml=yaml.safe_load,
    toyaml=lambda value: yaml.safe_dump(value, sort_keys=False),
    set=set,
    zip=zip,
)


def render(template):
    try:
        return environment.from_string(template).render()
    except Exception:
        return None


json.dump([render(template) for template in json.load(sys.stdin)], sys.stdout)

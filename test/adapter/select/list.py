"""Runs `dbt ls` in the current folder for each list of arguments on standard input, parsing the project once."""
import contextlib
import io
import json
import sys

from dbt.cli.main import dbtRunner

COMMON = ["--profiles-dir", ".", "--log-level", "none", "--log-level-file", "none"]

with contextlib.redirect_stdout(io.StringIO()):
    parsed = dbtRunner().invoke(["parse", *COMMON])
    if parsed.exception:
        raise parsed.exception
    runner = dbtRunner(manifest=parsed.result)
    listing = ["ls", *COMMON, "--no-write-json", "--output", "json", "--output-keys", "unique_id"]
    results = [runner.invoke(listing + arguments).result for arguments in json.load(sys.stdin)]

json.dump([sorted(json.loads(line)["unique_id"] for line in lines) for lines in results], sys.stdout)

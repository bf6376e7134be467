"""The product's tables of libraries, tools and dependencies."""

import functools
import json
import subprocess

from support.sandbox import driver


@functools.cache
def catalog():
    result = subprocess.run([driver("catalog")], env={}, capture_output=True, check=True)
    return json.loads(result.stdout)

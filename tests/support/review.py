"""Reading the review of a confined sandbox's last run."""

import json
import re
import subprocess

# What a terminal could act on. A diff has tabs, form feeds and CRLF too.
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\udc80-\udc9f]")


def unguarded(box):
    """Without a rule, so that a run can do all that a review must be able to tell."""
    box.use_rules()
    box.dotenv.unlink()
    return box


def play(box, line, **options):
    result = box.sh(f"set -e; {line}", **options)
    assert result.returncode == 0, result.stderr


def review(box, *arguments, **options):
    result = box.run("review", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def review_json(box, *arguments):
    return json.loads(review(box, "--format", "json", *arguments))


def diff_bytes(box, *arguments):
    """With its line ends as they are."""
    command = [*box.become, box.binary, "review", "--diff", *arguments]
    return subprocess.run(command, env=box.env, capture_output=True, check=True).stdout


def section(screen, title):
    """The rows under the title that starts so, with single spaces."""
    found = re.search(rf"^{re.escape(title)}.*\n((?:  .*\n)*)", screen, re.M)
    assert found, screen
    return [" ".join(row.split()) for row in found[1].splitlines()]

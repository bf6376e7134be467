"""Passwords and tokens that lie in a project's files reach no report."""

import pytest

from support.toolchain import install

SECRET = "hunter2"
HOST = f"https://user:{SECRET}@shop.test"

PROJECTS = {
    "packageManager": ({"package.json": {"packageManager": f"yarn@{HOST}/yarn.js"}}, "shop.test"),
    "locked version": (
        {
            "package.json": {"dependencies": {"vite": "7"}},
            "package-lock.json": {
                "lockfileVersion": 1,
                "dependencies": {
                    "vite": {"version": f"git+{HOST}/vite.git", "engines": {"node": ">=99"}}
                },
            },
        },
        "required by vite git+https://shop.test/vite.git",
    ),
    "pin": ({".tool-versions": f"nodejs {HOST}/node.tgz\nfrob {HOST}/a.tgz\n"}, "shop.test"),
    "range": ({"pubspec.yaml": f"environment: {{sdk: '{HOST}'}}"}, "https://shop.test"),
    "Makefile that includes .env": (
        {
            "a.c": "",
            ".env": f"TOKEN={SECRET}\n",
            "Makefile": "include .env\nall:\n\tcc `pkg-config --libs shopkit $(TOKEN)`\n",
        },
        "Makefile",
    ),
    "conda package by address": (
        {"environment.yml": f"name: a\ndependencies: [numpy, {HOST}/a.conda, {HOST}/c::scipy]"},
        "lacks numpy, scipy",
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_the_finding_is_reported_without_the_secret(sandbox, name):
    files, expected = PROJECTS[name]
    install(sandbox, "node", "22.0.0")
    (sandbox.home / ".conda/envs/a/conda-meta").mkdir(parents=True)
    sandbox.write(files)
    output = "".join(
        sandbox.run(command, "--format", style).stdout
        for command in ("check", "needs")
        for style in ("text", "json")
    )
    output += sandbox.run("plan").stdout + sandbox.run("plan", "--format", "json").stdout
    assert expected in output
    assert SECRET not in output

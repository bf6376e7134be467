"""Today's releases of the libraries that the hooks adapt, so that the tests notice a new one.

Each set is installed under build/current, and again on each new day.
"""

import datetime
import platform

from support.real_tools import CACHE, fetch, installed_once, real_tool, require
from support.sandbox import REPOSITORY, system_program

CURRENT = REPOSITORY / "build" / "current"

# Sets that cannot share an environment are apart.
PYTHON_SETS = {
    "sdks": "openai anthropic mcp google-genai aiohttp tornado websockets websocket-client "
    "langchain langchain-openai openai-agents autogen-agentchat autogen-ext[openai]",
    "crewai": "crewai",
    "others": "ag2[openai]<1 niquests",
}
NODE_BUILDS = {"x86_64": "x64", "aarch64": "arm64"}
BUN_BUILDS = {"x86_64": "x64-baseline", "aarch64": "aarch64"}
NODE_SETS = {
    "frameworks": "@openai/agents langchain @langchain/core @langchain/openai zod",
    "ai": "ai@latest @ai-sdk/openai@latest zod tsx",
    "ai-6": "ai@6 @ai-sdk/openai@3 zod",
    "ai-5": "ai@5 @ai-sdk/openai@2 zod",
    "ai-4": "ai@4 @ai-sdk/openai@1 zod@3",
    "bun": f"@oven/bun-linux-{BUN_BUILDS.get(platform.machine())}@latest",
    # conda-forge's Node.js is some releases behind.
    "node": f"node-linux-{NODE_BUILDS.get(platform.machine())}@latest",
}


def current(name, packages, install):
    return installed_once(CURRENT / name, f"{packages} {datetime.date.today()}", install)


def python_packages(name):
    """A folder for the PYTHONPATH of the system's Python."""

    def install(prefix):
        uv = [real_tool("uv") / "bin/uv", "pip", "install", "--native-tls", "--no-cache"]
        place = ["--python", system_program("python3"), "--target", prefix / "site-packages"]
        fetch(*uv, *place, *PYTHON_SETS[name].split())

    return current(f"python-{name}", PYTHON_SETS[name], install) / "site-packages"


def node_packages(name):
    """A node_modules folder."""

    def install(prefix):
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--cache", CACHE / "npm-cache"]
        fetch(require("npm"), "install", *options, "--prefix", prefix, *NODE_SETS[name].split())

    return current(f"node-{name}", NODE_SETS[name], install) / "node_modules"


def newest_node():
    return next(node_packages("node").glob("node-linux-*/bin/node"))


def newest_bun():
    return next(node_packages("bun").glob("@oven/*/bin/bun"))

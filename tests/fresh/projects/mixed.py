"""Projects whose difficulty is not their language: settings, services, layout and names."""

from fresh.case import Case
from fresh.projects import go, node, python

SETTINGS = "import os\nimport dotenv\ndotenv.load_dotenv()\n"


def with_settings(example, program, *requirements):
    return {
        ".env.example": example,
        ".gitignore": ".env\n",
        "requirements.txt": "\n".join(["python-dotenv==1.0.1", *requirements, ""]),
        "main.py": SETTINGS + program,
    }


def inside(folder, files):
    return {f"{folder}/{name}": contents for name, contents in files.items()}


# A refused login is an answer: roles and passwords are the person's to choose.
ASKS_POSTGRESQL = """\
import psycopg2
try:
    psycopg2.connect(os.environ["DATABASE_URL"])
except psycopg2.OperationalError as error:
    if "password" not in str(error):
        raise
print("the server answers")
"""
PIP_PROJECT = {"requirements.txt": "six==1.16.0\n", "main.py": python.USES_SIX}

CASES = [
    Case(
        "env-example",
        with_settings("GREETING=good day\nLOG_LEVEL=info\n", 'print(os.environ["GREETING"])\n'),
        "python main.py",
        "good day",
    ),
    Case(
        "redis",
        with_settings(
            "REDIS_URL=redis://localhost:6379/0\n",
            'import redis\nprint(redis.from_url(os.environ["REDIS_URL"]).echo("shop"))\n',
            "redis==5.2.1",
        ),
        "python main.py",
        "b'shop'",
        port=6379,
    ),
    Case(
        "postgresql",
        with_settings(
            "DATABASE_URL=postgresql://localhost:5432/shop\n",
            ASKS_POSTGRESQL,
            "psycopg2-binary==2.9.10",
        ),
        "python main.py",
        "the server answers",
        port=5432,
    ),
    Case(
        "monorepo",
        inside("web", node.project()) | inside("api", go.module(go.SQLITE)),
        'web=$(cd web && npm start --silent); api=$(cd api && go run .); echo "$web, $api"',
        f"{node.TWO_DAYS}, database is locked",
    ),
    Case(
        "odd-folder-names",
        inside("""it's "the" $(false) api""", PIP_PROJECT),
        "cd it* && python main.py",
        "six works",
        folder="""the shop's "new" copy; `false` & co""",
        in_ci=True,
    ),
]

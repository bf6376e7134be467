from fresh import lockfiles
from fresh.case import Case

USES_SIX = "import six\nprint(six.ensure_str(b'six works'))\n"


def pyproject(python, *dependencies, more=""):
    return f"""\
[project]
name = "shop"
version = "1.0.0"
requires-python = "{python}"
dependencies = {list(dependencies)}
{more}"""


def with_pip(name, requirement, program, prints, **options):
    files = {"requirements.txt": f"{requirement}\n", "main.py": program}
    return Case(name, files, "python main.py", prints, **options)


CASES = [
    with_pip("pip-pure", "six==1.16.0", USES_SIX, "six works"),
    with_pip(
        "pip-psycopg2",
        "psycopg2==2.9.10",
        "from psycopg2.extensions import parse_dsn\nprint(parse_dsn('dbname=shop'))\n",
        "{'dbname': 'shop'}",
        port=5432,
        in_ci=True,
    ),
    with_pip(
        "pip-mysqlclient",
        "mysqlclient==2.2.7",
        "import MySQLdb\nprint(MySQLdb.string_literal(b'shop').decode())\n",
        "'shop'",
    ),
    with_pip(
        "pip-pycairo",
        "pycairo==1.27.0",
        "import cairo\nprint(cairo.ImageSurface(cairo.FORMAT_ARGB32, 3, 2).get_stride())\n",
        "12",
    ),
    Case(
        "pip-pyproject-ldap",
        {
            "pyproject.toml": pyproject(
                ">=3.9",
                "python-ldap==3.4.4",
                more="""
[project.scripts]
shop = "shop:main"

[build-system]
requires = ["setuptools>=61"]
build-backend = "setuptools.build_meta"
""",
            ),
            "shop.py": "import ldap.dn\ndef main():\n    print(ldap.dn.explode_dn('cn=a,o=b'))\n",
        },
        "pip install . && shop",
        "['cn=a', 'o=b']",
    ),
    Case(
        "poetry",
        {
            "pyproject.toml": pyproject(
                ">=3.9", "six==1.16.0", more="[tool.poetry]\npackage-mode = false\n"
            ),
            "main.py": USES_SIX,
        },
        "poetry run python main.py",
        "six works",
        generate=lockfiles.poetry,
    ),
    Case(
        "uv",
        {"pyproject.toml": pyproject(">=3.11", "six==1.16.0"), "main.py": USES_SIX},
        "uv run --frozen --no-sync main.py",
        "six works",
        generate=lockfiles.uv,
    ),
    Case(
        "uv-without-lockfile",
        {"pyproject.toml": pyproject(">=3.11", "six==1.16.0") + "[tool.uv]\n", "main.py": USES_SIX},
        "pip install iniconfig && python main.py",
        "six works",
    ),
    Case(
        "pipenv",
        {"Pipfile": '[packages]\nsix = "==1.16.0"\n', "main.py": USES_SIX},
        "pipenv run python main.py",
        "six works",
    ),
    Case(
        "mise-python-3.12",
        {
            ".python-version": "3.12\n",
            "requirements.txt": "six==1.16.0\n",
            "main.py": f"type Name = str\n{USES_SIX}",
        },
        "python main.py",
        "six works",
        mise_has="python",
    ),
]

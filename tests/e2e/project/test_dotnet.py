"""What .NET's files ask for. tests/tools/test_dotnet.py compares the verdicts with the real SDK."""

import pytest

from support.toolchain import assume_absent, verdict


def project(properties, group="<PropertyGroup>"):
    return f'<Project Sdk="Microsoft.NET.Sdk">\n{group}\n{properties}\n</PropertyGroup>\n</Project>'


def frameworks(names, condition=""):
    return f"<TargetFrameworks {condition}>{names}</TargetFrameworks>\n"


def targets(names):
    return project(frameworks(names))


def sdk(**fields):
    return {"a.csproj": targets("netstandard2.0"), "global.json": {"sdk": fields}}


def solution(path):
    return f'\ufeff\r\nProject("{{FAE04EC0}}") = "A", "{path}", "{{1}}"\r\nEndProject\r\n'


IF_PREVIEW = "Condition=\"'$(Preview)' == 'true'\""
CASES = {
    "one framework": (
        {"a.csproj": project("<TargetFramework>net8.0</TargetFramework>")},
        ">=8.0.100",
    ),
    "the newest of several": (
        {"a.fsproj": targets("net48; net10.0-windows10.0.19041;NET9.0;")},
        ">=10.0.100",
    ),
    "before .NET 5": ({"a.vbproj": targets("netcoreapp3.1")}, ">=3.1.100"),
    "any SDK": ({"a.csproj": targets("netstandard2.1;net462;net4.8")}, "any"),
    "a shared property": (
        {
            "a.csproj": targets("$(Current);$(Elsewhere);net6.0"),
            "Directory.Build.props": project("<Current>net9.0</Current>"),
        },
        ">=9.0.100",
    ),
    "a shared framework": (
        {"a.csproj": project("<A>b</A>"), "Directory.Build.props": targets("net8.0")},
        ">=8.0.100",
    ),
    "a property that names itself": ({"a.csproj": targets("$(TargetFrameworks);x")}, "any"),
    "a conditional group": (
        {
            "a.csproj": project(
                "<TargetFramework>net9.0</TargetFramework>", f"<PropertyGroup\n{IF_PREVIEW}>"
            )
        },
        ">=9.0.100?|any",
    ),
    "a conditional element": (
        {"a.csproj": project(f"<TargetFramework {IF_PREVIEW}>net9.0</TargetFramework>")},
        ">=9.0.100?|any",
    ),
    "a condition after the usual value": (
        {"a.csproj": project(frameworks("net8.0") + frameworks("net11.0", IF_PREVIEW))},
        ">=8.0.100?|any",
    ),
    "a project for Visual Studio's MSBuild": (
        {"a.csproj": project("<TargetFrameworkVersion>v4.8</TargetFrameworkVersion>")},
        "any?",
    ),
    "a solution": (
        {"a.sln": solution("src\\A\\A.csproj"), "src/A/A.csproj": targets("net8.0")},
        ">=8.0.100",
    ),
    "a value that builds on the one before": (
        {"a.csproj": project(frameworks("net10.0") + frameworks("$(TargetFrameworks);net48"))},
        ">=10.0.100",
    ),
    "a conditional addition": (
        {
            "a.csproj": project(
                frameworks("net8.0") + frameworks("$(TargetFrameworks);net11.0", IF_PREVIEW)
            )
        },
        ">=8.0.100",
    ),
    "all that a solution lists, and nothing else": (
        {
            "a.sln": solution("src/A/A.csproj") + solution("tests\\B\\B.csproj"),
            "src/A/A.csproj": targets("net8.0"),
            "src/A/Next.csproj": targets("net11.0"),
            "tests/B/B.csproj": targets("net9.0"),
        },
        ">=8.0.100|>=9.0.100",
    ),
    "a solution in a folder of its own": (
        {
            ".git/HEAD": "",
            "build/a.sln": solution("..\\src\\A\\A.csproj") + solution("../../outside.csproj"),
            "src/A/A.csproj": targets("net8.0"),
            "../outside.csproj": targets("net11.0"),
        },
        ">=8.0.100",
    ),
    "an XML solution": (
        {"a.slnx": '<Project Path="src/A/A.csproj" />', "src/A/A.csproj": targets("net8.0")},
        ">=8.0.100|>=9.0.200",
    ),
    "a binding of a C library": (
        {".git/HEAD": "", "CMakeLists.txt": "", "csharp/a.csproj": targets("net8.0")},
        ">=8.0.100?",
    ),
    "a solution of C++": ({"a.sln": solution("a.vcxproj"), "Makefile": ""}, ""),
    "another program's global.json": ({"package.json": {}, "global.json": "[1,"}, ""),
    "no policy": (sdk(version="8.0.204"), ">=8.0.204 <=8.0.299"),
    "latestFeature": (sdk(version="8.0.204", rollForward="latestFeature"), "~8.0.204"),
    "minor": (sdk(version="8.0.204", rollForward="Minor"), "^8.0.204"),
    "major": (sdk(version="8.0.204", rollForward="major"), ">=8.0.204"),
    "disable": (sdk(version="8.0.204", rollForward="disable"), "8.0.204"),
    "no version": (sdk(rollForward="latestMajor"), "any"),
    "an SDK of its own": (sdk(version="10.0.100", paths=[".dotnet"]), ">=10.0.100 <=10.0.199?|any"),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_needs(sandbox, files, expected):
    sandbox.write(files)
    needs = [need for need in sandbox.needs() if need["subject"] == "dotnet"]
    listed = [(need["constraint"] or "any") + "?" * need["optional"] for need in needs]
    assert "|".join(sorted(listed)) == expected


def test_a_member_is_checked_and_fixed_from_its_solution(sandbox):
    assume_absent("dotnet")
    sandbox.fake("dotnet", "6.0.100")
    sandbox.fake("mise", "")
    sandbox.write({".git/HEAD": "", "a.sln": solution("src\\A\\A.csproj")})
    sandbox.write({"src/A/A.csproj": targets("net98.0")})
    sandbox.write(
        {"global.json": '// why\n{"sdk": {"version": "98.0.100", "rollForward": "minor"}}'}
    )
    report = sandbox.check("src/A")
    finding = verdict(report, "dotnet")
    assert report.data["project"]["types"] == ["dotnet"]
    assert finding["status"] == "block"
    assert "mise install dotnet@98" in finding["fix"]


def test_a_trailing_comma_in_global_json_is_pointed_out(sandbox):
    sandbox.write(
        {"a.csproj": targets("net8.0"), "global.json": '{"sdk": {\n"version": "8.0.100",}}'}
    )
    finding = sandbox.check().one("project.malformed")
    assert (finding["status"], finding["source"]) == ("warn", {"file": "global.json", "line": 2})


def test_a_malformed_project_is_named_with_its_line(sandbox):
    sandbox.write({"a.csproj": "<Project>\n<PropertyGroup>\n</Project>"})
    finding = sandbox.check().one("project.malformed")
    assert (finding["status"], finding["source"]) == ("block", {"file": "a.csproj", "line": 3})


def test_a_solution_is_checked_beside_a_package_json(sandbox):
    assume_absent("dotnet")
    sandbox.write({"package.json": {}, "a.sln": solution("src\\A\\A.csproj")})
    sandbox.write({"src/A/A.csproj": targets("net8.0")})
    report = sandbox.check()
    assert "dotnet" in report.data["project"]["types"]
    assert verdict(report, "dotnet")["status"] == "block"
    sandbox.fake("dotnet", "8.0.100")
    assert verdict(sandbox.check(), "dotnet")["status"] == "pass"

"""Which JDK a Maven or Gradle build needs, and whether its wrapper can start."""

import pytest

from support.sandbox import write
from support.toolchain import as_on_windows, check_after_fix, install, outcome, verdict

PROPERTIES = "gradle/wrapper/gradle-wrapper.properties"
JAR = "gradle/wrapper/gradle-wrapper.jar"
SCRIPT = "#!/bin/sh\necho started\n"


def pom(*parts, file="pom.xml"):
    return {file: "<project>\n" + "\n".join(parts) + "\n</project>"}


def properties(**values):
    tags = {name.replace("_", "."): value for name, value in values.items()}
    return f"<properties>{''.join(f'<{k}>{v}</{k}>' for k, v in tags.items())}</properties>"


def compiler(configuration):
    return (
        "<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId>"
        f"<configuration>{configuration}</configuration></plugin></plugins></build>"
    )


def boot(version):
    return (
        "<parent><groupId>org.springframework.boot</groupId><relativePath/>"
        f"<artifactId>spring-boot-starter-parent</artifactId><version>{version}</version></parent>"
    )


def lombok(version=""):
    return (
        "<dependencies><dependency><groupId>org.projectlombok</groupId>"
        f"<artifactId>lombok</artifactId>{version and f'<version>{version}</version>'}"
        "</dependency></dependencies>"
    )


def gradle(version, script="", name="build.gradle"):
    address = f"https\\://example.invalid/distributions/gradle-{version}-bin.zip"
    return {name: script, "gradlew": SCRIPT, PROPERTIES: f"distributionUrl={address}\n", JAR: "x"}


def check(sandbox, files, java="17.0.9"):
    sandbox.write(files)
    for script in sandbox.project.rglob("*w"):
        script.chmod(0o755)
    install(sandbox, "java", java)
    return sandbox.check()


MODULE = pom(
    "<artifactId>top</artifactId><modules><module>a</module></modules>", properties(jdk=21)
) | pom(
    "<parent><artifactId>top</artifactId></parent>",
    compiler("<release>${jdk}</release>"),
    file="a/pom.xml",
)
CATALOG = """[versions]
agp = "8.4.0"
java-level = "21"
[plugins]
android-application = { id = "com.android.application", version.ref = "agp" }
"""
VERSIONS = {"gradle/libs.versions.toml": CATALOG}
MAVEN_4 = {
    "mvnw": SCRIPT,
    ".mvn/wrapper/maven-wrapper.properties": "distributionUrl=a/apache-maven-4.0.0-rc-4-bin.zip",
}

# The files, a JDK that cannot build them, one that can, and the end of the message.
CLASHES = {
    "source": (pom(compiler("<source>21</source>")), "17.0.9", "21.0.1", "21 required"),
    "property of a local parent": (MODULE, "17.0.9", "21.0.1", "21 required"),
    "configuration before property": (
        pom(properties(maven_compiler_release=21), compiler("<release>17</release>")),
        "11.0.2",
        "17.0.9",
        "17 required",
    ),
    "dropped 1.5": (pom(compiler("<source>1.5</source>")), "11.0.2", "1.8.0_392", "level 1.5"),
    "dropped 6": (pom(properties(maven_compiler_release=6)), "17.0.9", "11.0.2", "level 6"),
    "dropped 1.7": (pom(properties(maven_compiler_target=1.7)), "21", "17.0.9", "level 1.7"),
    "Spring Boot": (pom(boot("3.2.0")), "11.0.2", "17.0.9", "by Spring Boot 3.2.0"),
    "Spring Boot's level": (
        pom(boot("3.2.0"), properties(java_version=21, maven_compiler_source=17)),
        "17.0.9",
        "21.0.1",
        "21 required",
    ),
    "Lombok": (pom(lombok("1.18.28")), "21.0.1", "17.0.9", "<=20 required by Lombok 1.18.28"),
    "Spring Boot's Lombok": (
        pom(boot("2.0.3.RELEASE"), lombok()),
        "17.0.9",
        "11.0.2",
        "Lombok of Spring Boot 2.0.3.RELEASE",
    ),
    "Maven 4": (pom() | MAVEN_4, "11.0.2", "17.0.9", "by Maven 4.0.0-rc-4"),
    "Gradle 7.6": (gradle("7.6"), "21.0.1", "17.0.9", "8 - 19 required by Gradle 7.6"),
    "Gradle 8.9": (gradle("8.9"), "23.0.2", "22", "8 - 22 required by Gradle 8.9"),
    "Gradle 8.11": (gradle("8.11.1"), "24.0.2", "23", "8 - 23 required by Gradle 8.11.1"),
    "Gradle 6 in Kotlin": (gradle("6.8.2", name="build.gradle.kts"), "17.0.9", "11.0.2", "6.8.2"),
    "Gradle 9": (gradle("9.1.0"), "11.0.2", "25", "17 - 25 required by Gradle 9.1.0"),
    "Kotlin scripts": (gradle("8.10.2", name="build.gradle.kts"), "25.0.1", "21.0.1", "8.10.2"),
    "enum": (
        gradle("8.9", "java { targetCompatibility = JavaVersion.VERSION_21 }"),
        "17.0.9",
        "21.0.1",
        "21 required",
    ),
    "release": (
        gradle("8.9", "tasks.withType(JavaCompile).configureEach {\noptions.release.set(21)\n}"),
        "17.0.9",
        "21.0.1",
        "21 required",
    ),
    "gradle.properties": (
        gradle("8.9", 'sourceCompatibility = "${level}"') | {"gradle.properties": "level = 1.7"},
        "21.0.1",
        "17.0.9",
        "level 1.7",
    ),
    "catalog": (
        gradle("8.9", "sourceCompatibility = libs.versions.java.level.get()") | VERSIONS,
        "17.0.9",
        "21.0.1",
        "21 required",
    ),
    "plugin in the catalog": (
        gradle("8.9", "plugins { alias(libs.plugins.android.application) apply false }") | VERSIONS,
        "11.0.2",
        "17.0.9",
        "Android Gradle Plugin 8.4.0",
    ),
    "classpath": (
        gradle(
            "8.9",
            "buildscript { ext.agp = '8.1.0'\n"
            'dependencies { classpath "com.android.tools.build:gradle:$agp" } }',
        ),
        "11.0.2",
        "17.0.9",
        "Android Gradle Plugin 8.1.0",
    ),
    "a compiler plugin's Error Prone": (
        pom(
            "<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><dependencies>"
            "<dependency><groupId>com.google.errorprone</groupId><version>2.3.1</version>"
            "<artifactId>error_prone_core</artifactId></dependency>"
            "</dependencies></plugin></plugins></build>"
        ),
        "17.0.9",
        "11.0.2",
        "Error Prone 2.3.1",
    ),
    "toolchain": (
        gradle("8.9", "java { toolchain { languageVersion = JavaLanguageVersion.of(13) } }"),
        "17.0.9",
        "13.0.2",
        "JDK 13 required by Gradle's toolchain",
    ),
    "toolchain of a convention plugin": (
        gradle("8.9") | {"buildSrc/src/main/kotlin/a.gradle.kts": "kotlin { jvmToolchain(13) }"},
        "17.0.9",
        "13.0.2",
        "JDK 13 required by Gradle's toolchain",
    ),
}


@pytest.mark.parametrize("name", CLASHES)
def test_a_jdk_that_cannot_build_it_blocks(sandbox, name):
    files, unfit, fit, ending = CLASHES[name]
    finding = check(sandbox, files, unfit).one("runtime.version", "java")
    assert finding["status"] == "block"
    assert finding["message"].endswith(ending)
    assert not check(sandbox, files, fit).problems("runtime.", "java")


@pytest.mark.parametrize(("version", "floor"), [("104", ["3.9"]), ("98", ["3.8.1"]), ("52", [])])
def test_a_known_parent_sets_the_oldest_maven(sandbox, version, floor):
    name = "<groupId>org.apache.commons</groupId><artifactId>commons-parent</artifactId>"
    sandbox.write(pom(f"<parent>{name}<version>{version}</version></parent>"))
    ranges = [need["constraint"] for need in sandbox.needs() if need["subject"] == "mvn"]
    assert list(filter(None, ranges)) == floor


def profile(activation, level):
    return (
        f"<profiles><profile><activation>{activation}</activation>"
        f"{properties(maven_compiler_source=level)}</profile></profiles>"
    )


@pytest.mark.parametrize(
    ("level", "activation", "other", "status"),
    [
        (1.7, "<jdk>[20,)</jdk>", 8, "pass"),
        (1.5, "<jdk>[12,)</jdk>", 7, "block"),
        (25, "<jdk>21</jdk>", 21, "pass"),
        (25, "<activeByDefault>true</activeByDefault>", 25, "block"),
        (25, "<property><name>old</name></property>", 21, "block"),
        (25, "<property><name>!new</name></property>", 21, "pass"),
    ],
)
def test_a_profile_that_may_be_on_widens_the_range(sandbox, level, activation, other, status):
    files = pom(properties(maven_compiler_source=level), profile(activation, other))
    assert verdict(check(sandbox, files, "21.0.1"), "java")["status"] == status


FOOJAY = {"settings.gradle": "plugins { id 'org.gradle.toolchains.foojay-resolver-convention' }"}


@pytest.mark.parametrize(
    "files",
    [
        pom(properties(java_version=25)),
        pom(boot("2.0.3.RELEASE")),
        gradle("8.4"),
        gradle("7.4.2", name="build.gradle.kts"),
        gradle("8.9", "if (old) {\n sourceCompatibility = 1.6\n}"),
        gradle("8.9", "kotlin { jvmToolchain(13) }") | FOOJAY,
    ],
    ids=["unused", "old Boot", "just beyond", "Kotlin scripts", "condition", "resolver"],
)
def test_doubt_warns(sandbox, files):
    assert outcome(verdict(check(sandbox, files, "21.0.1"), "java")) == ("warn", "runtime.version")


@pytest.mark.parametrize(
    "script",
    [
        "/* sourceCompatibility = 1.5\n*/ // targetCompatibility = 1.5",
        "sourceCompatibility = old ? 1.5 : 17",
        "sourceCompatibility = 1.7\njava.toolchain { languageVersion = chosen() }",
    ],
)
def test_a_level_that_does_not_bind_says_nothing(sandbox, script):
    assert not check(sandbox, gradle("8.9", script), "21.0.1").problems("runtime.", "java")


def test_a_toolchain_is_found_elsewhere_but_does_not_run_gradle(sandbox):
    install(sandbox, "java", "13.0.2", sandbox.home / ".jdks/13/bin")
    files = gradle("7.6", "kotlin { jvmToolchain(13) }")
    finding = verdict(check(sandbox, files, "17.0.9"), "java")
    assert (finding["status"], finding["found"]) == ("pass", "13.0.2")
    finding = verdict(check(sandbox, files, "21.0.1"), "java")
    assert (finding["status"], finding["required"]) == ("block", "8 - 19")


def test_the_daemons_jdk_frees_the_one_on_path(sandbox):
    install(sandbox, "java", "13.0.2", sandbox.home / ".jdks/13/bin")
    files = gradle("8.9") | {"gradle/gradle-daemon-jvm.properties": "toolchainVersion=13\n"}
    assert not check(sandbox, files, "25").problems("runtime.", "java")


def jre(sandbox, modules):
    home = sandbox.root / "java-17-openjdk"
    install(sandbox, "java", "17.0.9", home / "bin")
    write(home / "lib/modules", "x")
    if "ct.sym" in modules:
        write(home / "lib/ct.sym", "x")
    write(home / "release", f'MODULES="{modules}"\n')
    (sandbox.bin / "java").symlink_to(home / "bin/java")
    return home


@pytest.mark.parametrize(
    ("files", "modules", "status"),
    [
        (pom(), "java.base", "block"),
        (pom(), "java.base jdk.compiler", "warn"),
        (pom(compiler("<release>17</release>")), "jdk.compiler ct.sym", "warn"),
        (pom(compiler("<fork>true</fork>")), "jdk.compiler ct.sym", "block"),
        ({"build.gradle": ""}, "jdk.compiler ct.sym", "block"),
        (pom() | {"build.gradle": ""}, "jdk.compiler ct.sym", "warn"),
        (pom(compiler("<release>17</release>")), "java.base jdk.compiler", "block"),
        (pom(compiler("<source>17</source>")), "java.base", "block"),
        (pom(compiler("<source>17</source>")), "java.base jdk.compiler", "warn"),
        ({"build.gradle": "kotlin { jvmToolchain(17) }"}, "java.base", "block"),
    ],
)
def test_a_jre_is_no_jdk(sandbox, files, modules, status):
    home = jre(sandbox, modules)
    sandbox.link("apt-get")
    sandbox.write(files)
    finding = sandbox.check().one("runtime.incomplete", "java", status)
    assert finding["fix"][-1].endswith("apt-get install -y openjdk-17-jdk-headless")
    write(home / "bin/javac", "x")
    assert not sandbox.check().select("runtime.incomplete")


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [
        (SCRIPT.replace("\n", "\r\n"), 0o755, "it has CRLF line ends"),
        (SCRIPT, 0o644, "it is not executable"),
        (SCRIPT.replace("\n", "\r\n"), 0o644, "it has CRLF line ends and is not executable"),
    ],
)
@pytest.mark.parametrize(("name", "files"), [("gradlew", gradle("8.9")), ("mvnw", pom() | MAVEN_4)])
def test_a_wrapper_that_cannot_start_is_mended(sandbox, name, files, text, mode, cause):
    sandbox.write(files | {name: text})
    (sandbox.project / name).chmod(mode)
    assert sandbox.shell(f"./{name}").returncode != 0
    finding = sandbox.check().one("project.script", name, "block")
    assert finding["message"] == f"{name} cannot start: {cause}"
    assert not check_after_fix(sandbox, finding).select("project.script")
    assert sandbox.shell(f"./{name}").stdout == "started\n"


def test_a_wrapper_without_its_jar_blocks_unless_gradle_is_installed(sandbox):
    files = gradle("8.9")
    del files[JAR]
    finding = check(sandbox, files).one("project.script", "gradlew", "block")
    assert finding["message"] == f"gradlew cannot start: {JAR} is missing"
    assert finding["fix"][-1] == "gradle wrapper --gradle-version 8.9"
    sandbox.fake("gradle", "")
    assert sandbox.check().one("project.script", "gradlew", "warn")


APP = gradle("8.9") | {
    "settings.gradle": "include(\n  ':lib', // first\n  ':app'\n)",
    "app/build.gradle": "plugins { id 'com.android.application' }\nandroid { compileSdk 34 }",
}


def test_an_android_app_needs_the_sdk(sandbox):
    report = check(sandbox, APP)
    finding = report.one("runtime.sdk", "android-sdk", "block")
    assert finding["source"] == {"file": "app/build.gradle", "line": 1}
    assert "Android" in sandbox.run("check").stdout

    write(sandbox.home / "Android/Sdk/licenses/android-sdk-license", "x")
    finding = sandbox.check().one("runtime.sdk", status="warn")
    assert check_after_fix(sandbox, finding).one("runtime.sdk", status="pass")


@pytest.mark.parametrize("way", ["ANDROID_HOME", "ANDROID_SDK_ROOT", "local.properties"])
def test_without_licences_the_sdk_must_be_whole(sandbox, way):
    sdk = sandbox.root / "an sdk"
    for folder in ("platforms/android-33", "build-tools/34.0.0"):
        (sdk / folder).mkdir(parents=True)
    if way.isupper():
        sandbox.env[way] = str(sdk)
    else:
        sandbox.write({way: f"# a comment\r\nsdk.dir={sdk}\r\n"})
    finding = check(sandbox, APP).one("runtime.sdk", status="block")
    assert "lacks platform 34" in finding["message"]
    assert finding["fix"][-1] == f"sdkmanager '--sdk_root={sdk}' --licenses"
    (sdk / "platforms/android-34").mkdir()
    assert sandbox.check().one("runtime.sdk", status="pass")


@pytest.mark.parametrize("is_in_project", [False, True])
def test_the_fix_runs_an_sdks_own_manager_unless_the_project_supplies_it(sandbox, is_in_project):
    sdk = (sandbox.project if is_in_project else sandbox.root) / "sdk"
    own = sandbox.fake("sdkmanager", "", sdk / "cmdline-tools/latest/bin")
    finding = check(sandbox, APP | {"local.properties": f"sdk.dir={sdk}"}).one("runtime.sdk")
    assert finding["fix"][-1].split()[0] == ("sdkmanager" if is_in_project else str(own))


@pytest.mark.parametrize(
    "files",
    [
        APP | {"settings.gradle": "if (hasSdk) {\n include ':app'\n}"},
        gradle("8.9", "plugins { id 'com.android.application' version '8.4.0' apply false }"),
        {f"android/{name}": text for name, text in APP.items()} | {"package.json": {}},
        {f"android/{name}": text for name, text in APP.items()} | {"pubspec.yaml": "name: a"},
    ],
    ids=["conditional", "not applied", "React Native", "Flutter"],
)
def test_android_on_the_side_does_not_block(sandbox, files):
    sandbox.git("init")
    assert not check(sandbox, files).select("runtime.sdk", status="block")


def test_android_as_one_of_kotlins_targets_warns(sandbox):
    files = gradle("8.9", 'plugins { id("com.android.kotlin.multiplatform.library") }')
    assert check(sandbox, files).one("runtime.sdk", status="warn")


@pytest.mark.parametrize("name", ["property of a local parent", "gradle.properties", "classpath"])
def test_files_saved_on_windows_say_the_same(sandbox, name):
    files, unfit, _, ending = CLASHES[name]
    saved = {
        path: as_on_windows(text)
        for path, text in files.items()
        if "build" in path or "pom" in path
    }
    saved |= {path: text.replace("\n", "\r\n") for path, text in files.items() if "prop" in path}
    finding = check(sandbox, files | saved, unfit).one("runtime.version", "java", "block")
    assert finding["message"].endswith(ending)


@pytest.mark.parametrize(("parent", "status"), [("", "pass"), ("<parent><a/></parent>", "warn")])
def test_ci_has_a_say_where_a_parent_cannot_be_read(sandbox, parent, status):
    steps = "jobs:\n a:\n  steps:\n  - uses: actions/setup-java@v4\n    with: {java-version: 21}\n"
    files = pom(parent, compiler("<release>11</release>")) | {".github/workflows/ci.yml": steps}
    assert verdict(check(sandbox, files), "java")["status"] == status
    assert verdict(check(sandbox, files, "21.0.1"), "java")["status"] == "pass"
    assert verdict(check(sandbox, files, "1.8.0_392"), "java")["status"] == "block"


def test_java_home_is_where_a_link_leads(sandbox):
    home = sandbox.root / "jdk-13"
    links = sandbox.root / "links/bin"
    links.mkdir(parents=True)
    (links / "java").symlink_to(install(sandbox, "java", "13.0.2", home / "bin"))
    sandbox.env["PATH"] += f":{links}"
    report = check(sandbox, gradle("6.0"), "21.0.1")
    assert report.one("runtime.version", "java")["fix"][0] == f"export JAVA_HOME={home}"

#include "check/runtimes/c/compiler.h"

#include "base/ascii.h"
#include "check/topics/toolchain/gather.h"
#include "platform/path.h"
#include "programs/places.h"

typedef struct CompilerFacts {
    const char *variable; /* CC or CXX */
    Str chosen;           /* the program that it names, which is found... */
    Str lost;             /* ...or not */
    const char *lack;     /* "no linker"; NULL where it is whole, or that cannot be told */
} CompilerFacts;

static bool is_for_c(const Subject *subject)
{
    return str_is(str_from(subject->tool->name), "cc");
}

static Str variable(const CheckContext *check, const char *name)
{
    return environment_get(&check->host->environment, name);
}

static bool is_program(const CheckContext *check, Str name)
{
    Str path = path_from_native(check->arena, name);
    return str_contains(path, "/") ? file_is_regular(check->arena, path)
                                   : locate(check->locator, name)->copies.count > 0;
}

/* The value is a path, which may hold spaces, or a command with its options. */
static void read_choice(const CheckContext *check, CompilerFacts *compiler)
{
    Str value = str_trim(variable(check, compiler->variable));
    Str rest = value;
    Str first;
    if (!str_next_word(&rest, &first))
        return;
    if (is_program(check, first) || is_program(check, value))
        compiler->chosen = first;
    else
        compiler->lost = first;
}

static Str sysroot(const CheckContext *check)
{
    for (Str rest = variable(check, "CFLAGS"), word; str_next_word(&rest, &word);)
        if (str_take_prefix(&word, "--sysroot="))
            return word;
    return STR("/");
}

static bool has_start_files(const CheckContext *check, Str root)
{
    Arena *arena = check->arena;
    Str usual = str_format(arena, "usr/lib/%.*s-linux-gnu/crt1.o usr/lib64/crt1.o usr/lib/crt1.o",
                           STR_ARG(check->host->architecture));
    for (Str file; str_next_word(&usual, &file);)
        if (file_is_regular(arena, path_join(arena, root, file)))
            return true;
    Str folder = path_join(arena, root, STR("usr/lib"));
    FolderEntryList entries = {0};
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_contains(entry->name, "-linux-") &&
            file_is_regular(arena,
                            str_format(arena, "%s/%.*s/crt1.o", folder.data, STR_ARG(entry->name))))
            return true;
    return false;
}

/* Only a Linux distribution's own compiler is known to take these from the system's folders. */
static const char *find_lack(const CheckContext *check, const Subject *subject)
{
    Arena *arena = check->arena;
    Str program = subject->inspection->copy->real_path;
    if (check->host->os != OS_LINUX ||
        !(str_starts_with(program, "/usr/bin/") || str_starts_with(program, "/usr/lib/")))
        return NULL;
    Str root = sysroot(check);
    if (!file_is_regular(arena, path_join(arena, root, STR("usr/include/stdio.h"))))
        return "the C library's headers";
    if (!has_start_files(check, root))
        return "the C library's start files";
    if (!is_for_c(subject) &&
        !file_is_folder(arena, path_join(arena, root, STR("usr/include/c++"))))
        return "the C++ library's headers";
    if (!file_is_regular(arena, path_join(arena, root, STR("usr/bin/ld"))) &&
        !locate(check->locator, STR("ld"))->on_path)
        return "a linker";
    return NULL;
}

static void inspect(ToolchainFacts *facts, Subject *subject)
{
    CompilerFacts *compiler = ARENA_NEW(facts->check->arena, CompilerFacts);
    subject->details = compiler;
    compiler->variable = is_for_c(subject) ? "CC" : "CXX";
    read_choice(facts->check, compiler);
    if (subject->inspection && !compiler->chosen.length)
        compiler->lack = find_lack(facts->check, subject);
    if (compiler->lack || compiler->lost.length)
        facts_find_installers(facts);
}

/* Whether `file` is `depth` folders of any name below `folder`. */
static bool is_below(Arena *arena, Str folder, int depth, Str file)
{
    if (!depth)
        return file_status(arena, path_join(arena, folder, file)).kind != FILE_MISSING;
    FolderEntryList entries = {0};
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        if (is_below(arena, path_join(arena, folder, entry->name), depth - 1, file))
            return true;
    return false;
}

/* Build tools find these by themselves, so they are seldom on PATH. */
static Str find_windows_compiler(const CheckContext *check)
{
    static const struct {
        const char *title;
        const char *folder;
        int depth;
        const char *file;
    } installs[] = {
        {"Visual Studio", "$ProgramFiles/Microsoft Visual Studio", 2, "VC/Tools/MSVC"},
        {"Visual Studio", "$ProgramFiles(x86)/Microsoft Visual Studio", 2, "VC/Tools/MSVC"},
        {"Visual Studio", "$VCINSTALLDIR", 0, "Tools/MSVC"},
        {"MinGW", "$SystemDrive/msys64", 1, "bin/gcc.exe"},
    };
    for (size_t i = 0; i < COUNT_OF(installs); i++) {
        Str folder = place_expand(check->arena, check->host, installs[i].folder);
        if (folder.length &&
            is_below(check->arena, folder, installs[i].depth, str_from(installs[i].file)))
            return str_from(installs[i].title);
    }
    return locate(check->locator, STR("cl"))->selected ? STR("cl") : STR_EMPTY;
}

static void find_substitute(ToolchainFacts *facts, Subject *subject)
{
    const CompilerFacts *compiler = subject->details;
    if (subject->inspection || subject->substitute.length)
        return;
    Str clang = is_for_c(subject) ? STR("clang") : STR("clang++");
    if (compiler->chosen.length)
        subject->substitute = str_from(compiler->variable);
    else if (locate(facts->check->locator, clang)->selected)
        subject->substitute = clang;
    else if (facts->check->host->os == OS_WINDOWS)
        subject->substitute = find_windows_compiler(facts->check);
}

static bool supply(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                   Finding *finding)
{
    static const char *const commands[] = {
        [OS_LINUX] = NULL,
        [OS_MACOS] = "xcode-select --install",
        [OS_WINDOWS] = "winget install --exact --id Microsoft.VisualStudio.2022.BuildTools "
                       "--override '--passive --add Microsoft.VisualStudio.Workload.VCTools "
                       "--includeRecommended'",
    };
    const char *command = subject->inspection || unmet ? NULL : commands[facts->check->host->os];
    /* Apple's opens a dialog, and returns before anything is installed. */
    Stage stage = facts->check->host->os == OS_MACOS ? STAGE_PERSON : STAGE_SYSTEM;
    if (command)
        LIST_PUSH(facts->check->arena, &finding->fix, remedy_run(stage, str_from(command)));
    return command != NULL;
}

static Finding lost_choice(const ToolchainFacts *facts, const Subject *subject)
{
    const CompilerFacts *compiler = subject->details;
    Finding finding =
        subject_finding(subject, subject_main_need(subject), STATUS_WARN, FINDING_INCOMPLETE);
    finding.message = str_format(facts->check->arena, "%s names %.*s, which is not installed",
                                 compiler->variable, STR_ARG(compiler->lost));
    LIST_PUSH(facts->check->arena, &finding.fix,
              remedy_set(STAGE_OBSTACLES, str_from(compiler->variable), STR_EMPTY));
    return finding;
}

static Finding incomplete(const ToolchainFacts *facts, const Subject *subject)
{
    const CompilerFacts *compiler = subject->details;
    Finding finding =
        subject_finding(subject, subject_main_need(subject), STATUS_BLOCK, FINDING_INCOMPLETE);
    finding.message = str_format(facts->check->arena, "The %s is installed, but lacks %s",
                                 subject->tool->title, compiler->lack);
    install_advise(facts->check, facts->installers, subject->name, &finding);
    return finding;
}

/* Distributions put the major version in the file's name: x86_64-linux-gnu-g++-12, llvm-14/bin. */
static int major_version(Str program, bool is_clang)
{
    Str digits = str_skip(program, str_find_last_char(program, '-') + 1);
    if (is_clang && str_cut(program, "/llvm-", NULL, &digits))
        digits = str_take_while(&digits, ascii_is_digit);
    uint64_t major;
    return str_to_number(digits, &major) && major < 100 ? (int)major : 0;
}

static bool is_too_old(const ToolchainFacts *facts, const Subject *subject, Status status,
                       Finding *finding)
{
    Arena *arena = facts->check->arena;
    Str program = subject->inspection->copy->real_path;
    bool is_clang = str_contains(path_name(program), "clang");
    int major = major_version(program, is_clang);
    FOR_EACH (const Demand, demand, subject->demands) {
        const LanguageStandard *standard = demand->need->details;
        if (!standard || !major || demand->need->origin != ORIGIN_BUILD_FILE ||
            demand->need->is_optional != (status == STATUS_WARN))
            continue;
        int since = is_clang ? standard->clang_since : standard->gcc_since;
        if (major >= since)
            continue;
        const char *family = is_clang ? "Clang" : "GCC";
        *finding = subject_finding(subject, demand->need, status, FINDING_VERSION);
        finding->found = str_format(arena, "%d", major);
        finding->required = str_format(arena, ">=%d", since);
        finding->message = str_format(arena, "%s %d installed but %.*s needs %s %d", family, major,
                                      STR_ARG(standard->name), family, since);
        const char *name = is_clang ? "clang++" : "g++";
        if (is_for_c(subject))
            name = is_clang ? "clang" : "gcc";
        const CompilerFacts *compiler = subject->details;
        LIST_PUSH(arena, &finding->fix,
                  remedy_set(STAGE_PERSON, str_from(compiler->variable),
                             str_format(arena, "%s-%d", name, since)));
        finding->alternative = STR("once that compiler is installed");
        return true;
    }
    return false;
}

static bool judge_compiler(const ToolchainFacts *facts, const Subject *subject,
                           FindingList *findings)
{
    const CompilerFacts *compiler = subject->details;
    Finding finding;
    if (!subject->inspection || compiler->chosen.length || subject_is_only_wrapped(subject))
        return false;
    if (compiler->lack)
        finding = incomplete(facts, subject);
    else if (compiler->lost.length)
        finding = lost_choice(facts, subject);
    else if (!is_too_old(facts, subject, STATUS_BLOCK, &finding) &&
             !is_too_old(facts, subject, STATUS_WARN, &finding))
        return false;
    LIST_PUSH(facts->check->arena, findings, finding);
    return true;
}

const Quirks compiler_quirks[] = {
    {"cc c++", .inspect = inspect, .investigate = find_substitute, .judge_instead = judge_compiler,
     .supply = supply},
    {0},
};

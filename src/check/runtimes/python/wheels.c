#include "check/runtimes/python/wheels.h"

#include "version/release.h"

enum { LINE_COUNT = 32 };

static Str take_last_tag(Str *name)
{
    size_t dash = str_find_last_char(*name, '-');
    Str tag = str_skip(*name, dash + 1);
    *name = str_slice(*name, 0, dash);
    return tag;
}

static PythonLines lines_of(Str python, Str abi)
{
    uint64_t minor;
    if (str_is(abi, "none") && str_contains(python, "py3"))
        return EVERY_PYTHON;
    str_cut(python, ".", &python, NULL);
    bool is_free_threaded = str_ends_with(abi, "t") && !str_starts_with(abi, "abi3");
    if (!str_take_prefix(&python, "cp3") || !str_to_number(python, &minor) || minor >= LINE_COUNT ||
        is_free_threaded)
        return 0;
    return (str_starts_with(abi, "abi3") ? EVERY_PYTHON : 1U) << minor;
}

/* A bit for each WheelPlatform. */
static unsigned platforms_of(Str tag)
{
    if (str_is(tag, "any"))
        return ~0U;
    if (str_is(tag, "win_amd64"))
        return 1U << WHEEL_WINDOWS_X86;
    if (str_starts_with(tag, "manylinux") || str_starts_with(tag, "linux"))
        return (unsigned)str_ends_with(tag, "x86_64") << WHEEL_LINUX_X86 |
               (unsigned)str_ends_with(tag, "aarch64") << WHEEL_LINUX_ARM;
    if (!str_starts_with(tag, "macosx"))
        return 0;
    bool is_for_both = str_contains(tag, "universal2");
    return (unsigned)(is_for_both || !str_ends_with(tag, "arm64")) << WHEEL_MACOS_X86 |
           (unsigned)(is_for_both || str_contains(tag, "arm64")) << WHEEL_MACOS_ARM;
}

void wheels_add_file(Wheels *wheels, Str file)
{
    if (!str_take_suffix(&file, ".whl")) {
        wheels->has_source |= str_ends_with(file, ".tar.gz") || str_ends_with(file, ".zip") ||
                              str_ends_with(file, ".tar.bz2") || str_ends_with(file, ".tgz");
        return;
    }
    wheels->has_any = true;
    unsigned platforms = platforms_of(take_last_tag(&file));
    Str abi = take_last_tag(&file);
    PythonLines lines = platforms ? lines_of(take_last_tag(&file), abi) : 0;
    for (size_t i = 0; i < WHEEL_PLATFORM_COUNT; i++)
        if (platforms >> i & 1)
            wheels->lines[i] |= lines;
}

WheelPlatform wheel_platform(const Host *host)
{
    static const WheelPlatform platforms[][2] = {
        [OS_LINUX] = {WHEEL_LINUX_X86, WHEEL_LINUX_ARM},
        [OS_MACOS] = {WHEEL_MACOS_X86, WHEEL_MACOS_ARM},
        [OS_WINDOWS] = {WHEEL_WINDOWS_X86, WHEEL_PLATFORM_COUNT},
    };
    bool is_arm = str_is_one_of(host->architecture, "aarch64 arm64");
    return is_arm || str_is(host->architecture, "x86_64") ? platforms[host->os][is_arm]
                                                          : WHEEL_PLATFORM_COUNT;
}

PythonLines python_line(Str version)
{
    Release release;
    return release_parse(version, &release) && release.parts[0] == 3 && release.count > 1 &&
                   release.parts[1] < LINE_COUNT
               ? 1U << release.parts[1]
               : 0;
}

Str python_lines_range(Arena *arena, PythonLines lines)
{
    int first = __builtin_ctz(lines);
    int end = LINE_COUNT - __builtin_clz(lines);
    if (end == LINE_COUNT)
        return str_format(arena, ">=3.%d", first);
    return first ? str_format(arena, ">=3.%d,<3.%d", first, end) : str_format(arena, "<3.%d", end);
}

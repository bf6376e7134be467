#include "check/runtimes/go/constraints.h"

#include "base/ascii.h"

enum { DEPTH_LIMIT = 32 };

#define SYSTEMS                                                                           \
    "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd " \
    "plan9 solaris wasip1 windows zos"
#define PROCESSORS                                                                       \
    "386 amd64 amd64p32 arm arm64 arm64be armbe loong64 mips mips64 mips64le mips64p32 " \
    "mips64p32le mipsle ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm"

static Str processor_of(Str architecture)
{
    static const char *const names[][2] = {
        {"x86_64", "amd64"}, {"aarch64", "arm64"}, {"i686", "386"}, {"armv7l", "arm"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is(architecture, names[i][0]))
            return str_from(names[i][1]);
    return architecture;
}

GoTarget go_target(Arena *arena, const Host *host)
{
    static const char *const systems[] = {
        [OS_LINUX] = "linux", [OS_MACOS] = "darwin", [OS_WINDOWS] = "windows"};
    GoTarget target = {str_from(systems[host->os]), processor_of(host->architecture)};
    for (Str rest = environment_get(&host->environment, "GOFLAGS"), flag;
         str_next_word(&rest, &flag);)
        if (str_cut(flag, "-tags=", NULL, &flag))
            target.tags = str_words(arena, str_replace(arena, flag, ",", STR(" ")));
    return target;
}

static bool has_tag(const GoTarget *target, Str tag)
{
    if (str_is(tag, "cgo"))
        return target->has_cgo;
    if (str_is(tag, "unix"))
        return !str_is(target->system, "windows");
    return str_equal(tag, target->system) || str_equal(tag, target->processor) ||
           str_is(tag, "gc") || str_starts_with(tag, "go1.") ||
           str_list_contains(target->tags, tag);
}

/* Removes "_word" from the end of `*stem`, where it is one of `words`. */
static bool suffix_holds(const GoTarget *target, Str *stem, const char *words)
{
    size_t mark = str_find_last_char(*stem, '_');
    if (mark == STR_NOT_FOUND || !str_is_one_of(str_skip(*stem, mark + 1), words))
        return true;
    Str word = str_skip(*stem, mark + 1);
    *stem = str_slice(*stem, 0, mark);
    return has_tag(target, word);
}

bool go_name_holds(const GoTarget *target, Str name)
{
    Str stem;
    str_cut(name, ".", &stem, NULL);
    return stem.length && stem.data[0] != '_' && !str_ends_with(name, "_test.go") &&
           suffix_holds(target, &stem, PROCESSORS) && suffix_holds(target, &stem, SYSTEMS);
}

static bool is_tag_byte(char byte)
{
    return ascii_is_identifier(byte) || byte == '.';
}

static bool take(Str *rest, const char *symbol)
{
    *rest = str_trim_start(*rest);
    return str_take_prefix(rest, symbol);
}

static bool any_holds(const GoTarget *target, Str *rest, int depth)
{
    bool any = false;
    do {
        bool all = true;
        do {
            bool is_negated = take(rest, "!");
            bool holds = depth < DEPTH_LIMIT && take(rest, "(")
                             ? any_holds(target, rest, depth + 1)
                             : has_tag(target, str_take_while(rest, is_tag_byte));
            all &= holds != is_negated;
        } while (take(rest, "&&"));
        any |= all;
    } while (take(rest, "||"));
    return (!depth || take(rest, ")")) && any;
}

bool go_expression_holds(const GoTarget *target, Str expression)
{
    return any_holds(target, &expression, 0) && !expression.length;
}

bool go_options_hold(const GoTarget *target, Str options)
{
    bool any = !str_trim(options).length;
    for (Str option; str_next_word(&options, &option);) {
        bool all = true;
        for (Str tag; str_next_field(&option, ',', &tag);) {
            bool is_negated = str_take_prefix(&tag, "!");
            all &= has_tag(target, tag) != is_negated;
        }
        any |= all;
    }
    return any;
}

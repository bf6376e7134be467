#include "check/runtimes/rust/target.h"

#include "base/ascii.h"
#include "check/project/script_text.h"

enum { DEPTH_LIMIT = 32 };

typedef struct Condition {
    Str triple;
    const Map *features;
    Str rest;
} Condition;

Str rust_host_triple(Arena *arena, const Host *host)
{
    static const char *const endings[] = {[OS_LINUX] = "-unknown-linux-gnu",
                                          [OS_MACOS] = "-apple-darwin",
                                          [OS_WINDOWS] = "-pc-windows-msvc"};
    Str processor = str_is(host->architecture, "arm64") ? STR("aarch64") : host->architecture;
    return str_concat(arena, processor, str_from(endings[host->os]));
}

Str rust_system(Str triple)
{
    if (str_contains(triple, "-unknown-linux-"))
        return STR("linux");
    if (str_ends_with(triple, "-darwin"))
        return STR("macos");
    return str_contains(triple, "-windows-") ? STR("windows") : STR_EMPTY;
}

static bool is_in_family(Str triple, Str family)
{
    Str system = rust_system(triple);
    return str_is(family, "unix") ? str_is_one_of(system, "linux macos")
                                  : str_is(family, "windows") && str_is(system, "windows");
}

static bool has_value(const Condition *condition, Str name, Str value)
{
    Str triple = condition->triple;
    Str processor, vendor;
    str_cut(triple, "-", &processor, &vendor);
    str_cut(vendor, "-", &vendor, NULL);
    if (str_is(name, "feature"))
        return condition->features && map_get(condition->features, value);
    if (str_is(name, "target_os"))
        return str_equal(value, rust_system(triple));
    if (str_is(name, "target_family"))
        return is_in_family(triple, value);
    if (str_is(name, "target_arch"))
        return str_equal(value, processor);
    if (str_is(name, "target_vendor"))
        return str_equal(value, vendor);
    if (str_is(name, "target_env"))
        return value.length && str_has_suffix(triple, value);
    if (str_is(name, "target_pointer_width"))
        return str_is(value, str_contains(processor, "64") ? "64" : "32");
    return str_is(name, "target_endian") && str_is(value, "little");
}

static bool take(Condition *condition, const char *symbol)
{
    condition->rest = str_trim_start(condition->rest);
    bool is_there = str_take_prefix(&condition->rest, symbol);
    condition->rest = str_trim_start(condition->rest);
    return is_there;
}

static bool holds(Condition *condition, int depth)
{
    Str name = str_take_while(&condition->rest, ascii_is_identifier);
    Str value;
    if (take(condition, "="))
        return script_take_string(&condition->rest, &value) && has_value(condition, name, value);
    if (depth == DEPTH_LIMIT || !take(condition, "("))
        return is_in_family(condition->triple, name);

    bool all = true;
    bool any = false;
    while (ascii_is_identifier(str_at(condition->rest, 0))) {
        bool operand = holds(condition, depth + 1);
        all &= operand;
        any |= operand;
        take(condition, ",");
    }
    if (!take(condition, ")"))
        return false;
    if (str_is(name, "not"))
        return !any;
    return str_is(name, "all") ? all : any;
}

bool rust_target_matches(Str triple, const Map *features, Str key)
{
    Condition condition = {triple, features, key};
    return str_starts_with(key, "cfg") ? holds(&condition, 0) : str_equal(key, triple);
}

#include "catalog/runtime_mentions.h"

/* Only what a runtime's own row does not say: its type, name, title and plugins all count. */
static const struct {
    const char *type;
    const char *aliases;
    bool keeps_compatibility;
} mentions[] = {
    {"node", "javascript-node typescript-node"},
    {"python", "python3 cpython"},
    {"rust", "rust-toolchain msrv", true},
    {"go", "", true},
    {"java", "jdk openjdk eclipse-temurin amazoncorretto"},
    {"dotnet", "", true},
};

static bool is_own_name(const Runtime *runtime, Str word)
{
    const char *names[] = {runtime->type, runtime->tool.name, runtime->tool.title,
                           runtime->tool.plugin, runtime->asdf_plugin};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && str_equal_ignoring_case(word, str_from(names[i])))
            return true;
    for (size_t i = 0; i < COUNT_OF(mentions); i++)
        if (str_is_one_of_any_case(word, mentions[i].aliases))
            return strcmp(mentions[i].type, runtime->type) == 0;
    return false;
}

const Runtime *runtime_mentioned(Str word)
{
    for (const Runtime *runtime = runtimes; runtime < runtimes + RUNTIME_COUNT; runtime++)
        if (is_own_name(runtime, word))
            return runtime;
    return NULL;
}

bool runtime_keeps_compatibility(const Runtime *runtime)
{
    for (size_t i = 0; i < COUNT_OF(mentions); i++)
        if (strcmp(mentions[i].type, runtime->type) == 0)
            return mentions[i].keeps_compatibility;
    return false;
}

#include "guard/launch/program.h"

#define OPENAI_AGENTS "openai-agents-sdk"

typedef struct Marker {
    const char *text;
    const char *framework;
} Marker;

static const Marker in_words[] = {
    {"langchain", "langchain"},
    {"langserve", "langchain"},
    {"crewai", "crewai"},
    {"autogen", "autogen"},
};

static const Marker variables[] = {
    {"LANGCHAIN_API_KEY", "langchain"},
    {"LANGCHAIN_TRACING_V2", "langchain"},
    {"CREWAI_API_KEY", "crewai"},
};

/* `-m swarm` or `-m swarm.repl`. Elsewhere the word is Docker's, or a folder's. */
static bool is_swarm_module(Str previous, Str word)
{
    if (!str_is(previous, "-m") && !str_take_prefix(&word, "-m"))
        return false;
    return str_is(word, "swarm") || str_starts_with(word, "swarm.");
}

const char *framework_detect(Arena *arena, StrList words, const Environment *environment)
{
    bool names_openai = false;
    bool names_agents = false;
    Str previous = STR_EMPTY;
    FOR_EACH (const Str, word, words) {
        if (is_swarm_module(previous, *word))
            return OPENAI_AGENTS;
        previous = *word;
        Str lower = str_lower(arena, *word);
        for (size_t i = 0; i < COUNT_OF(in_words); i++) {
            if (str_contains(lower, in_words[i].text))
                return in_words[i].framework;
        }
        names_openai |= str_contains(lower, "openai");
        names_agents |= str_contains(lower, "agents") || str_contains(lower, "swarm");
    }
    if (names_openai && names_agents)
        return OPENAI_AGENTS;

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (environment_get(environment, variables[i].text).length)
            return variables[i].framework;
    }
    FOR_EACH (const Str, entry, environment->entries) {
        if (str_starts_with(*entry, "OPENAI_AGENTS_"))
            return OPENAI_AGENTS;
    }
    return "";
}

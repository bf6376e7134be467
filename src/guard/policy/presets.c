#include "guard/policy/presets.h"

#include "base/buffer.h"
#include "catalog/agents.h"

enum { LINE_WIDTH = 100 };

static const unsigned char default_yaml[] = {
#include "policies/default.yaml.inc"
};
static const unsigned char read_only_yaml[] = {
#include "policies/read-only.yaml.inc"
};
static const unsigned char workspace_yaml[] = {
#include "policies/workspace.yaml.inc"
};
static const unsigned char audit_only_yaml[] = {
#include "policies/audit-only.yaml.inc"
};
static const unsigned char yours_yaml[] = {
#include "policies/parts/yours.yaml.inc"
};
static const unsigned char safeguards_yaml[] = {
#include "policies/parts/safeguards.yaml.inc"
};
static const unsigned char outsiders_yaml[] = {
#include "policies/parts/outsiders.yaml.inc"
};
static const unsigned char housekeeping_yaml[] = {
#include "policies/parts/housekeeping.yaml.inc"
};

typedef struct Embedded {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} Embedded;

static const Embedded presets[] = {
    {"default", default_yaml, sizeof default_yaml},
    {"read-only", read_only_yaml, sizeof read_only_yaml},
    {"workspace", workspace_yaml, sizeof workspace_yaml},
    {"audit-only", audit_only_yaml, sizeof audit_only_yaml},
};

/* What several presets share is written once, and replaces these lines. Their indentation is left
 * out, since searching YAML for a space is slow. */
static const Embedded parts[] = {
    {"# include parts/yours.yaml\n", yours_yaml, sizeof yours_yaml},
    {"# include parts/safeguards.yaml\n", safeguards_yaml, sizeof safeguards_yaml},
    {"# include parts/outsiders.yaml\n", outsiders_yaml, sizeof outsiders_yaml},
    {"# include parts/housekeeping.yaml\n", housekeeping_yaml, sizeof housekeeping_yaml},
};

static Str text_of(const Embedded *file)
{
    return (Str){(const char *)file->bytes, file->size};
}

/* The agents' files and folders, as CEL */

typedef struct AgentTerms {
    StrList settings_folder_tests;
    StrList settings_files;
    StrList settings_names;
    StrList state_file_tests;
    StrList folders;
} AgentTerms;

static AgentTerms agent_terms(Arena *arena)
{
    AgentTerms terms = {0};
    FOR_EACH_GUARDED_AGENT (agent) {
        const char *folder = agent->settings_folder;
        LIST_PUSH(arena, &terms.folders, str_format(arena, "\"/%s\"", folder));
        LIST_PUSH(arena, &terms.settings_folder_tests,
                  str_format(arena, "dest_path.contains(\"/%s\")", folder));
        for (Str rest = str_from(agent->settings_files), file; str_next_word(&rest, &file);) {
            LIST_PUSH(arena, &terms.settings_files,
                      str_format(arena, "\"/%s/%.*s\"", folder, STR_ARG(file)));
            str_list_add_once(arena, &terms.settings_names,
                              str_format(arena, "\"/%.*s\"", STR_ARG(file)));
        }
        if (agent->state_file)
            LIST_PUSH(arena, &terms.state_file_tests,
                      str_format(arena, "dest_path.startsWith(home + \"/%s\")", agent->state_file));
    }
    FOR_EACH_GUARDED_AGENT (agent) {
        for (Str rest = str_from(agent->state_folders), folder; str_next_word(&rest, &folder);)
            LIST_PUSH(arena, &terms.folders, str_format(arena, "\"/%.*s\"", STR_ARG(folder)));
    }
    return terms;
}

typedef enum Joining { AS_ITEMS, AS_ALTERNATIVES } Joining;

/* Puts the terms in the place of `mark`, where the text has it. Lines wrap below the first term. */
static Str fill_in(Arena *arena, Str text, const char *mark, StrList terms, Joining joining)
{
    Str before;
    Str after;
    if (!str_cut(text, mark, &before, &after))
        return text;
    Buffer out = {.arena = arena};
    buffer_add(&out, before);
    size_t line_start = str_find_last_char(before, '\n') + 1;
    size_t indent = before.length - line_start;
    buffer_add(&out, terms.items[0]);
    for (size_t i = 1; i < terms.count; i++) {
        Str lead = joining == AS_ALTERNATIVES ? STR("|| ") : STR_EMPTY;
        buffer_add_c(&out, joining == AS_ITEMS ? "," : "");
        bool fits = out.length - line_start + lead.length + terms.items[i].length < LINE_WIDTH;
        if (!fits) {
            buffer_add_char(&out, '\n');
            line_start = out.length;
        }
        buffer_repeat(&out, ' ', fits ? 1 : indent);
        buffer_add(&out, lead);
        buffer_add(&out, terms.items[i]);
    }
    buffer_add(&out, after);
    return buffer_text(&out);
}

static Str fill_in_agents(Arena *arena, Str text)
{
    AgentTerms terms = agent_terms(arena);
    text = fill_in(arena, text, "{{names an agent's settings folder}}", terms.settings_folder_tests,
                   AS_ALTERNATIVES);
    text = fill_in(arena, text, "{{agents' settings files}}", terms.settings_files, AS_ITEMS);
    text =
        fill_in(arena, text, "{{names of agents' settings files}}", terms.settings_names, AS_ITEMS);
    text = fill_in(arena, text, "{{is an agent's state file}}", terms.state_file_tests,
                   AS_ALTERNATIVES);
    return fill_in(arena, text, "{{agents' folders}}", terms.folders, AS_ITEMS);
}

Str preset_text(Arena *arena, Str name)
{
    Str text = STR_EMPTY;
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        if (str_is(name, presets[i].name))
            text = text_of(&presets[i]);
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text = str_replace(arena, text, parts[i].name, str_trim_start(text_of(&parts[i])));
    return fill_in_agents(arena, text);
}

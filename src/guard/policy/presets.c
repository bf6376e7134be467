#include "guard/policy/presets.h"

#include "base/buffer.h"
#include "catalog/agents.h"
#include "catalog/caches.h"

#include <assert.h>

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

static const unsigned char trust_yaml[] = {
#include "policies/parts/trust.yaml.inc"
};
static const unsigned char short_yaml[] = {
#include "policies/parts/short.yaml.inc"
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

/* What several presets share is written once, and takes the place of a line that names it. */
#define INCLUDE "# include parts/"
static const Embedded parts[] = {
    {"yours.yaml", yours_yaml, sizeof yours_yaml},
    {"safeguards.yaml", safeguards_yaml, sizeof safeguards_yaml},
    {"trust.yaml", trust_yaml, sizeof trust_yaml},
    {"outsiders.yaml", outsiders_yaml, sizeof outsiders_yaml},
    {"housekeeping.yaml", housekeeping_yaml, sizeof housekeeping_yaml},
};

static Str text_of(const Embedded *files, size_t count, Str name)
{
    for (size_t i = 0; i < count; i++) {
        if (str_is(name, files[i].name))
            return (Str){(const char *)files[i].bytes, files[i].size};
    }
    return STR_EMPTY;
}

/* The agents' files and folders, and the caches, as CEL */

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

/* Lines wrap below the first term. */
static void add_terms(Buffer *out, StrList terms, Joining joining)
{
    assert(terms.count); /* an unknown mark would make a rule that never applies */
    size_t line_start = str_find_last_char(buffer_text(out), '\n') + 1;
    size_t indent = out->length - line_start;
    buffer_add(out, terms.items[0]);
    for (size_t i = 1; i < terms.count; i++) {
        Str lead = joining == AS_ALTERNATIVES ? STR("|| ") : STR_EMPTY;
        buffer_add_c(out, joining == AS_ITEMS ? "," : "");
        bool fits = out->length - line_start + lead.length + terms.items[i].length < LINE_WIDTH;
        if (!fits) {
            buffer_add_char(out, '\n');
            line_start = out->length;
        }
        buffer_repeat(out, ' ', fits ? 1 : indent);
        buffer_add(out, lead);
        buffer_add(out, terms.items[i]);
    }
}

static StrList cache_terms(Arena *arena, Str mark)
{
    StrList terms = {0};
    const UsualCaches *caches = usual_caches;
    while (caches->mark && !str_is(mark, caches->mark))
        caches++;
    for (Str rest = str_from(caches->places), place; str_next_field(&rest, ':', &place);)
        LIST_PUSH(arena, &terms, str_format(arena, "\"/%.*s\"", STR_ARG(place)));
    return terms;
}

/* With terms in the place of each {{mark}}. */
static void add_filled_in(Buffer *out, Str text, const AgentTerms *terms)
{
    const struct {
        const char *name;
        StrList terms;
        Joining joining;
    } marks[] = {
        {"names an agent's settings folder", terms->settings_folder_tests, AS_ALTERNATIVES},
        {"agents' settings files", terms->settings_files, AS_ITEMS},
        {"names of agents' settings files", terms->settings_names, AS_ITEMS},
        {"is an agent's state file", terms->state_file_tests, AS_ALTERNATIVES},
        {"agents' folders", terms->folders, AS_ITEMS},
    };
    Str before;
    for (Str name; str_cut(text, "{{", &before, &text) && str_cut(text, "}}", &name, &text);) {
        buffer_add(out, before);
        size_t i = 0;
        while (i < COUNT_OF(marks) && !str_is(name, marks[i].name))
            i++;
        if (i < COUNT_OF(marks))
            add_terms(out, marks[i].terms, marks[i].joining);
        else
            add_terms(out, cache_terms(out->arena, name), AS_ITEMS);
    }
    buffer_add(out, before);
}

Str preset_text(Arena *arena, Str name)
{
    AgentTerms terms = agent_terms(arena);
    Str text = text_of(presets, COUNT_OF(presets), name);
    Buffer out = {.arena = arena};
    Str before;
    for (Str part; str_cut(text, INCLUDE, &before, &text) && str_next_line(&text, &part);) {
        Str included = text_of(parts, COUNT_OF(parts), part);
        assert(included.length);
        add_filled_in(&out, before, &terms);
        add_filled_in(&out, str_trim_start(included), &terms);
    }
    add_filled_in(&out, before, &terms);
    return buffer_text(&out);
}

Str preset_short_form(Arena *arena, Str name)
{
    Str first_rule;
    str_cut(preset_text(arena, name), "\n      - name: ", NULL, &first_rule);
    str_cut(first_rule, "\n", &first_rule, NULL);
    Str text = {(const char *)short_yaml, sizeof short_yaml};
    return str_replace(arena, str_replace(arena, text, "{{preset}}", name), "{{first rule}}",
                       first_rule);
}

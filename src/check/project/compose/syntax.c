#include "check/project/compose/compose.h"

typedef struct Feature {
    const char *path; /* of keys from the top, where `*` is any member or item */
    const char *since;
    const char *tag; /* that the value must have; NULL for any */
} Feature;

/* The newest first, as https://docs.docker.com/reference/compose-file/ dates them. Older releases
 * refuse a file with a key that they do not know. */
static const Feature features[] = {
    {"models", "2.38.0"},
    {"services.*.label_file", "2.32.2"},
    {"services.*.gpus", "2.30.0"},
    {"services.*.post_start", "2.30.0"},
    {"services.*.pre_stop", "2.30.0"},
    {"services.*.env_file.*.format", "2.30.0"},
    {"services.*.build.entitlements", "2.27.1"},
    {"services.*.*", "2.24.4", "!override"},
    {"services.*.env_file.*.path", "2.24.0"},
    {"configs.*.content", "2.23.1"},
    {"services.*.develop", "2.22.0"},
    {"services.*.healthcheck.start_interval", "2.20.2"},
    {"include", "2.20.0"},
    {"services.*.attach", "2.20.0"},
    {"services.*.depends_on.*.required", "2.20.0"},
    {"services.*.depends_on.*.restart", "2.17.0"},
    {"services.*.build.additional_contexts", "2.17.0"},
    {"services.*.build.dockerfile_inline", "2.17.0"},

    /* Not dated there, but refused by 1.29.2. */
    {"name", "2"},
    {"services.*.*", "2", "!reset"},
    {"secrets.*.environment", "2"},
    {"services.*.build.no_cache", "2"},
    {"services.*.build.platforms", "2"},
    {"services.*.build.secrets", "2"},
    {"services.*.build.ssh", "2"},
    {"services.*.build.tags", "2"},
};

/* The first member that `path` leads to, or NULL. */
static const Member *find(const Value *value, Str path, const char *tag)
{
    Str key;
    bool is_last = !str_cut(path, ".", &key, &path);
    MemberList members = value_members(value);
    FOR_EACH (const Member, member, members) {
        if (!str_is(key, "*") && !str_equal(key, member->key))
            continue;
        const Member *found = is_last ? member : find(member->value, path, tag);
        if (found && (!tag || str_is(found->value->tag, tag)))
            return found;
    }
    return NULL;
}

bool compose_version_floor(Arena *arena, const Compose *compose, Need *need)
{
    for (const Feature *feature = features; feature < features + COUNT_OF(features); feature++) {
        for (size_t index = 0; index < compose->files.count; index++) {
            const ComposeFile *file = compose->files.items[index];
            const Member *member = find(file->document, str_from(feature->path), feature->tag);
            if (!member)
                continue;
            need->role = ROLE_RANGE;
            need->origin = ORIGIN_IMPLIED;
            need->constraint = (Constraint){DIALECT_NPM, str_format(arena, ">=%s", feature->since)};
            need->source =
                compose->is_concealed ? compose->source : (Source){file->path, member->line};
            need->reason = feature->tag ? str_format(arena, "the tag `%s`", feature->tag)
                                        : str_format(arena, "the key `%.*s`", STR_ARG(member->key));
            return true;
        }
    }
    return false;
}

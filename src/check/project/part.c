#include "check/project/part.h"

#include "formats/url.h"

Str part_path(const ProjectPart *part, const char *name)
{
    return reader_path(&part->reader, part->folder, name);
}

bool part_has(const ProjectPart *part, const char *name)
{
    return reader_has(&part->reader, part->folder, name);
}

/* The first list or table in `value` that limited_members would cut, or NULL. */
static const Value *find_overlong(const Value *value)
{
    MemberList members = value_members(value);
    const Value *found = members.count > LIST_LENGTH_LIMIT ? value : NULL;
    for (size_t i = 0; i < members.count && !found; i++)
        found = find_overlong(members.items[i].value);
    return found;
}

const Value *part_manifest(const ProjectPart *part, Str path, Syntax syntax)
{
    const Reader *reader = &part->reader;
    const Value *manifest = reader_parse(reader, path, syntax);
    if (manifest && !value_is(manifest, VALUE_OBJECT)) {
        reader_problem(reader, source_of(path, manifest), "holds %s where an object is expected",
                       value_type_name(manifest->type));
        return NULL;
    }
    if (manifest) {
        const Value *overlong = find_overlong(manifest);
        if (overlong)
            reader_skip(reader, source_of(path, overlong),
                        STR("only the first 2,000 entries of this list were read"));
        if (syntax != SYNTAX_XML && reader_encoding(reader, path) == ENCODING_UTF16)
            reader_add_problem(
                reader, (Problem){.kind = PROBLEM_ENCODING,
                                  .is_fatal = !part->is_optional,
                                  .error = {.file = path, .cause = STR("is saved as UTF-16")}});
        return manifest;
    }
    FOR_EACH (Problem, problem, reader->project->problems)
        if (str_equal(problem->error.file, path) && problem->kind != PROBLEM_SKIPPED)
            problem->is_fatal |= !part->is_optional;
    return NULL;
}

static Need complete(const ProjectPart *part, Need need)
{
    need.folder = part->folder;
    need.constraint.text = url_drop_credentials(part->reader.arena, need.constraint.text);
    need.reason = url_drop_credentials(part->reader.arena, need.reason);
    need.is_optional |= part->is_optional;
    need.is_dispensable |= part->is_optional;
    return need;
}

void part_declare(const ProjectPart *part, Need need)
{
    LIST_PUSH(part->reader.arena, &part->reader.project->needs, complete(part, need));
}

void part_declare_unchecked(const ProjectPart *part, Need need, const char *why)
{
    need.reason = str_from(why);
    LIST_PUSH(part->reader.arena, &part->reader.project->unchecked, complete(part, need));
}

PackageSet *part_packages(const ProjectPart *part, const Ecosystem *ecosystem)
{
    if (part->is_optional)
        return NULL;
    PackageSetList *sets = &part->reader.project->packages;
    Str folder = part->is_member ? part->workspace : part->folder;
    FOR_EACH (PackageSet *, set, *sets)
        if ((*set)->ecosystem == ecosystem && str_equal((*set)->folder, folder))
            return *set;
    if (part->is_member)
        return NULL;
    PackageSet *set = ARENA_NEW(part->reader.arena, PackageSet);
    *set = (PackageSet){.ecosystem = ecosystem, .folder = folder};
    LIST_PUSH(part->reader.arena, sets, set);
    return set;
}

MemberList limited_members(const Value *value)
{
    MemberList members = value_members(value);
    if (members.count > LIST_LENGTH_LIMIT)
        members.count = LIST_LENGTH_LIMIT;
    return members;
}

Source source_of(Str file, const Value *value)
{
    return (Source){file, value ? value->line : 0};
}

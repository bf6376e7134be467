/* pnpm-lock.yaml, in versions 5, 6 and 9, and the yarn.lock of Yarn 1 and its successors.
 *
 * Their tools indent each level by two spaces, so they are read line by line: a YAML parser would
 * take many times as long. Of their syntax, only that of the sections and entries is checked. */
#include "check/runtimes/node/lockfile/draft.h"

enum { LEVEL = 2 };

typedef struct Line {
    size_t depth;
    Str text;
} Line;

static bool next_line(Stream *stream, Line *line)
{
    for (Str raw; stream_next_line(stream, &raw);) {
        if (stream->line == 1 && str_contains(raw, "\r"))
            return stream_fail(stream, "has lines that end in CR alone");
        size_t indent = 0;
        while (indent < raw.length && raw.data[indent] == ' ')
            indent++;
        *line = (Line){indent / LEVEL, str_trim_end(str_skip(raw, indent))};
        if (!line->text.length || line->text.data[0] == '#')
            continue;
        return line->text.data[0] != '\t' || stream_fail(stream, "is indented with a tab");
    }
    return false;
}

/* What stands in the quotes that start `text`, or else before the first of `stops`. */
static Str first_scalar(Str text, const char *stops)
{
    char first = str_at(text, 0);
    if (first == '"' || first == '\'')
        return str_slice(str_skip(text, 1), 0, str_find_char(str_skip(text, 1), first));
    for (; *stops; stops++)
        text = str_slice(text, 0, str_find_char(text, *stops));
    return str_trim_end(text);
}

/* The value of a line that is `key: value` or, for Yarn 1, `key value`. */
static bool take_field(Str text, const char *key, Str *value)
{
    if (str_at(text, 0) != key[0] || !str_take_prefix(&text, key) ||
        (!str_take_prefix(&text, ":") && str_at(text, 0) != ' '))
        return false;
    *value = str_trim_start(text);
    return true;
}

static bool expect_key(Stream *stream, Str text)
{
    /* A long key is written after a question mark, with its colon on the next line. */
    return str_find_char(text, ':') != STR_NOT_FOUND || str_at(text, 0) == '?' ||
           stream_fail(stream, "expected a key and ':'");
}

/* "/name/1.0.0_peer" in version 5, "/name@1.0.0(peer)" in 6 and "name@1.0.0(peer)" in 9. */
static void split_pnpm_key(Str key, Str *name, Str *version)
{
    str_take_prefix(&key, "? ");
    key = first_scalar(key, ":");
    str_take_prefix(&key, "/");
    size_t end = str_at(key, 0) == '@' ? str_find_char(key, '/') + 1 : 0;
    while (end < key.length && key.data[end] != '@' && key.data[end] != '/')
        end++;
    *name = str_slice(key, 0, end);
    *version = first_scalar(str_skip(key, end + 1), "(_");
}

/* Returns whether the line is of `engines`, which a formatter may have spread over several. */
static bool read_pnpm_field(Draft *draft, const Line *line, bool is_in_engines)
{
    Str value = line->text;
    if (line->depth == 2)
        is_in_engines = take_field(line->text, "engines", &value);
    if (is_in_engines && str_cut(value, "node:", NULL, &value))
        draft_set(&draft->engines, first_scalar(str_trim_start(value), ",}"));
    else if (line->depth > 2)
        return is_in_engines;
    else if (take_field(line->text, "version", &value))
        draft_set(&draft->version, first_scalar(value, ""));
    else if (take_field(line->text, "name", &value))
        draft_set(&draft->name, first_scalar(value, ""));
    else if (take_field(line->text, "resolution", &value) && !str_starts_with(value, "{integ") &&
             str_cut(value, "repo: ", NULL, &value))
        draft->is_over_ssh = git_address_is_ssh(first_scalar(value, ",}"));
    else
        draft->is_optional |= str_is(line->text, "optional: true") ||
                              take_field(line->text, "os", &value) ||
                              take_field(line->text, "cpu", &value);
    return is_in_engines;
}

static LockedPackage *find_version(const Lockfile *lockfile, Str name, Str version)
{
    LockedPackage *package = lockfile_find(lockfile, name);
    while (package && !str_equal(package->version, version))
        package = package->other_version;
    return package;
}

void read_pnpm_lockfile(Stream *stream, Draft *draft)
{
    bool is_in_packages = false;
    bool is_in_snapshots = false; /* where version 9 says what is optional */
    bool is_in_engines = false;
    Buffer snapshot = {.arena = draft->arena};
    Str name;
    Str version;
    for (Line line; next_line(stream, &line);) {
        if (line.depth == 0) {
            draft_begin(draft, 0);
            is_in_packages = str_is(line.text, "packages:");
            is_in_snapshots = str_is(line.text, "snapshots:");
            /* Of several documents, the last is the project's, and the others are pnpm's own. */
            if (str_starts_with(line.text, "lockfileVersion:"))
                draft->lockfile = (Lockfile){0};
            if (!str_is_one_of(line.text, "--- ..."))
                expect_key(stream, line.text);
        } else if (is_in_packages && line.depth == 1) {
            if (str_at(line.text, 0) == ':' || !expect_key(stream, line.text))
                continue;
            draft_begin(draft, stream->line);
            split_pnpm_key(line.text, &name, &version);
            draft_set(&draft->name, name);
            draft_set(&draft->version, version);
        } else if (is_in_packages) {
            is_in_engines = read_pnpm_field(draft, &line, is_in_engines);
        } else if (is_in_snapshots && line.depth == 1 && str_at(line.text, 0) != ':') {
            snapshot.length = 0;
            buffer_add(&snapshot, line.text);
        } else if (is_in_snapshots && line.depth == 2 && str_is(line.text, "optional: true")) {
            split_pnpm_key((Str){snapshot.data, snapshot.length}, &name, &version);
            LockedPackage *package = find_version(&draft->lockfile, name, version);
            if (package)
                package->is_optional = true;
        }
    }
}

/* The key lists what was asked for: `a@^1, a@^1.2:`, `"a@npm:^1":`, `"alias@npm:a@^1":`. */
static void begin_yarn_entry(Draft *draft, Str key, int line)
{
    draft_begin(draft, line);
    str_take_prefix(&key, "? ");
    Str first = first_scalar(first_scalar(key, ":"), ",");
    Str wanted = draft_take_name(draft, first);
    /* The one is __metadata, and what is patched has an entry of its own as well. */
    if (!wanted.length || str_starts_with(wanted, "patch:"))
        draft->name.length = 0;
    else if (str_take_prefix(&wanted, "npm:") && str_contains(wanted, "@"))
        draft_take_name(draft, wanted);
    else
        draft->is_over_ssh = git_address_is_ssh(wanted);
}

void read_yarn_lockfile(Stream *stream, Draft *draft)
{
    enum { OTHER, REQUIRED, OPTIONAL, SETTINGS } list = OTHER;
    Buffer subject = {.arena = draft->arena}; /* of the settings being read */
    for (Line line; next_line(stream, &line);) {
        Str value;
        if (line.depth == 0) {
            if (str_at(line.text, 0) != ':' && expect_key(stream, line.text))
                begin_yarn_entry(draft, line.text, stream->line);
        } else if (line.depth == 1) {
            list = OTHER;
            if (take_field(line.text, "version", &value))
                draft_set(&draft->version, first_scalar(value, ""));
            else if (take_field(line.text, "conditions", &value))
                draft->is_optional = true;
            else if (str_is(line.text, "dependencies:"))
                list = REQUIRED;
            else if (str_is(line.text, "optionalDependencies:"))
                list = OPTIONAL;
            else if (str_is(line.text, "dependenciesMeta:"))
                list = SETTINGS;
        } else if (list == SETTINGS && line.depth == 2) {
            draft_set(&subject, first_scalar(line.text, ":"));
        } else if (list == SETTINGS && str_is(line.text, "optional: true")) {
            draft_depend(draft, (Str){subject.data, subject.length}, true);
        } else if (list == REQUIRED || list == OPTIONAL) {
            draft_depend(draft, first_scalar(line.text, " :"), list == OPTIONAL);
        }
    }
}

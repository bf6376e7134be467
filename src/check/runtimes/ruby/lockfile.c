/* Gemfile.lock: which gems are installed, in which versions and builds. */
#include "base/ascii.h"
#include "check/runtimes/ruby/ruby.h"

/* Lines that are kept. Past them, only the gems that have a row are. */
enum { GRAPH_LIMIT = 20000, NAME_LIMIT = 256, PLATFORM_LIMIT = 64 };

typedef enum Section {
    SECTION_OTHER,
    SECTION_SPECS,
    SECTION_PLATFORMS,
    SECTION_DEPENDENCIES,
    SECTION_RUBY,
    SECTION_BUNDLER,
} Section;

typedef struct LockReader {
    Bundle *bundle;
    Source source;
    size_t kept;
    Supply supply;
    Gem *gem; /* whose dependencies follow; NULL where they do not count */
    Need writers[2];
} LockReader;

static Section section_named(Str heading)
{
    static const char *const headings[] = {[SECTION_PLATFORMS] = "PLATFORMS",
                                           [SECTION_DEPENDENCIES] = "DEPENDENCIES",
                                           [SECTION_RUBY] = "RUBY VERSION",
                                           [SECTION_BUNDLER] = "BUNDLED WITH"};
    for (Section section = SECTION_PLATFORMS; section <= SECTION_BUNDLER; section++)
        if (str_is(heading, headings[section]))
            return section;
    return str_is_one_of(heading, "GEM GIT PATH") ? SECTION_SPECS : SECTION_OTHER;
}

static Supply supply_named(Str heading)
{
    if (str_is(heading, "GIT"))
        return SUPPLY_GIT;
    return str_is(heading, "PATH") ? SUPPLY_PATH : SUPPLY_INDEX;
}

static Gem *kept_gem(LockReader *reader, Str name)
{
    Bundle *bundle = reader->bundle;
    if (name.length > NAME_LIMIT)
        return NULL;
    return reader->kept++ < GRAPH_LIMIT || map_get(&bundle->known, name) ? bundle_gem(bundle, name)
                                                                         : NULL;
}

/* "nokogiri (1.18.1-x86_64-linux-gnu)" */
static void read_spec(LockReader *reader, Str line)
{
    Arena *arena = reader->bundle->part->reader.arena;
    size_t space = str_find_char(line, ' ');
    Gem *gem = reader->gem = kept_gem(reader, str_slice(line, 0, space));
    if (!gem || space == STR_NOT_FOUND || line.length > NAME_LIMIT)
        return;
    Str version;
    Str platform;
    if (!str_cut(str_slice(line, space + 2, line.length - 1), "-", &version, &platform))
        gem->has_source = true;
    else if (gem->builds.count < PLATFORM_LIMIT)
        LIST_PUSH(arena, &gem->builds, str_copy(arena, platform));
    if (!gem->version.length) {
        gem->version = str_copy(arena, version);
        gem->source = reader->source;
        gem->supply = reader->supply;
    }
    if (str_contains(platform, "java") || str_contains(platform, "mingw"))
        reader->gem = NULL;
}

static Str name_in(Str line)
{
    Str name = str_slice(line, 0, str_find_char(line, ' '));
    str_take_suffix(&name, "!");
    return name;
}

static void read_dependency(LockReader *reader, Str line)
{
    Gem *dependency =
        reader->gem && reader->kept < GRAPH_LIMIT ? kept_gem(reader, name_in(line)) : NULL;
    if (dependency)
        LIST_PUSH(reader->bundle->part->reader.arena, &reader->gem->dependencies, dependency);
}

/* One that the Gemfile does not name in so many words comes from a loop or another file. */
static void read_root(LockReader *reader, Str line)
{
    Gem *gem = map_get(&reader->bundle->by_name, name_in(line));
    if (!gem)
        return;
    gem->is_locked_root = true;
    if (!gem->is_named)
        gem->standing = STANDING_SURE;
}

/* Neither version is insisted on, except that Bundler 1 refuses a later one's lockfile. */
static void read_writer(LockReader *reader, Section section, Str line)
{
    str_take_prefix(&line, "ruby ");
    Need *need = &reader->writers[section == SECTION_BUNDLER];
    if (need->subject.length)
        return;
    *need = need_pin(section == SECTION_RUBY ? STR("ruby") : STR("bundle"), ORIGIN_MANIFEST,
                     reader->source, str_copy(reader->bundle->part->reader.arena, name_in(line)));
    need->role = ROLE_PREFERENCE;
}

static void declare_writers(const LockReader *reader)
{
    const ProjectPart *part = reader->bundle->part;
    for (size_t i = 0; i < COUNT_OF(reader->writers); i++)
        if (reader->writers[i].subject.length)
            part_declare(part, reader->writers[i]);
    const Need *bundler = &reader->writers[1];
    if (!bundler->subject.length || str_starts_with(bundler->constraint.text, "1."))
        return;
    Need floor =
        need_range(STR("bundle"), ORIGIN_IMPLIED, bundler->source, DIALECT_GEM, STR(">= 2"));
    floor.reason = STR("the lockfile");
    part_declare(part, floor);
}

/* A gem is as sure as the surest that depends on it. */
static void spread_standing(Bundle *bundle)
{
    Arena *arena = bundle->part->reader.arena;
    LIST(GemPointer) pending = {0};
    FOR_EACH (const GemPointer, gem, bundle->gems)
        LIST_PUSH(arena, &pending, *gem);
    while (pending.count) {
        const Gem *gem = pending.items[--pending.count];
        FOR_EACH (const GemPointer, dependency, gem->dependencies) {
            if ((*dependency)->standing >= gem->standing)
                continue;
            (*dependency)->standing = gem->standing;
            LIST_PUSH(arena, &pending, *dependency);
        }
    }
}

static void read_line(LockReader *reader, Section section, size_t indent, Str line)
{
    Bundle *bundle = reader->bundle;
    Arena *arena = bundle->part->reader.arena;
    if (section == SECTION_SPECS && indent == 4)
        read_spec(reader, line);
    else if (section == SECTION_SPECS && indent == 6)
        read_dependency(reader, line);
    else if (section == SECTION_PLATFORMS && bundle->platforms.count < PLATFORM_LIMIT)
        LIST_PUSH(arena, &bundle->platforms, str_copy(arena, line));
    else if (section == SECTION_DEPENDENCIES)
        read_root(reader, line);
    else if (section == SECTION_RUBY || section == SECTION_BUNDLER)
        read_writer(reader, section, line);
}

void gem_lock_read(Bundle *bundle, Str file)
{
    LockReader reader = {bundle, {file}};
    Stream *stream = reader_open(&bundle->part->reader, file);
    if (!stream)
        return;
    Section section = SECTION_OTHER;
    for (Str line; stream_next_line(stream, &line);) {
        size_t indent = str_take_while(&line, ascii_is_blank).length;
        line = str_trim_end(line);
        reader.source.line = stream->line;
        if (line.length && indent)
            read_line(&reader, section, indent, line);
        else if (line.length)
            section = section_named(line);
        if (!indent && section == SECTION_SPECS && line.length)
            reader.supply = supply_named(line);
        bundle->is_locked |= section == SECTION_SPECS;
    }
    reader_close(&bundle->part->reader, stream);
    declare_writers(&reader);
    /* Where it is not known what depends on a gem, it may be left out. */
    for (size_t i = 0; reader.kept > GRAPH_LIMIT && i < bundle->gems.count; i++) {
        Gem *gem = bundle->gems.items[i];
        if (!gem->is_named && gem->standing == STANDING_LEFT_OUT)
            gem->standing = STANDING_DOUBTFUL;
    }
    spread_standing(bundle);
}

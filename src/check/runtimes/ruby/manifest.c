#include "base/ascii.h"
#include "catalog/dependencies/gems.h"
#include "check/project/script_text.h"
#include "check/project/wrapper_script.h"
#include "check/remedies/fix.h"
#include "check/runtimes/ruby/ruby.h"
#include "platform/path.h"
#include "version/release.h"

static Str rest_of_line(Str text)
{
    Str line = STR_EMPTY;
    str_next_line(&text, &line);
    return str_trim(line);
}

/* The version in the file that `ruby file: "NAME"` or `ruby File.read("NAME")` names. */
static Str version_from_file(const ProjectPart *part, Str arguments)
{
    size_t quote = str_find_char(arguments, '"');
    arguments =
        str_skip(arguments, quote != STR_NOT_FOUND ? quote : str_find_char(arguments, '\''));
    Str name;
    if (!script_take_string(&arguments, &name))
        return STR_EMPTY;
    Str rest;
    Str line;
    reader_text(&part->reader, path_join(part->reader.arena, part->folder, path_name(name)), &rest);
    while (str_next_line(&rest, &line)) {
        line = str_trim(line);
        if (!str_take_prefix(&line, "ruby-"))
            str_take_prefix(&line, "ruby ");
        Str version;
        if (str_next_word(&line, &version) && ascii_is_digit(version.data[0]))
            return version;
    }
    return STR_EMPTY;
}

static void read_gemfile(const ProjectPart *part, Str file)
{
    ScriptText script = {0};
    reader_text(&part->reader, file, &script.rest);
    while (script_find(&script, "#", STR("ruby"))) {
        if (str_trim(script.before).length)
            continue;
        Str rest = rest_of_line(script.after);
        if (str_take_prefix(&rest, "("))
            rest = str_trim(rest);
        bool names_file = str_starts_with(rest, "file:") || str_starts_with(rest, ":file") ||
                          str_starts_with(rest, "File.read");
        Str range = names_file ? version_from_file(part, rest)
                               : ruby_take_requirements(part->reader.arena, &rest);
        if (!range.length)
            continue;
        Need need = need_range(STR("ruby"), ORIGIN_MANIFEST, (Source){file, script.line},
                               DIALECT_GEM, range);
        /* Whether an indented or qualified line applies, only running the Gemfile could tell. */
        str_cut(rest, "#", &rest, NULL);
        need.is_optional =
            script.before.length || str_contains(rest, "if ") || str_contains(rest, "unless ");
        part_declare(part, need);
    }
}

static Str find_gemspec(const Reader *reader, Str folder)
{
    return reader_find_suffix(reader, folder, ".gemspec");
}

static void read_gemspec(const ProjectPart *part, Str file)
{
    ScriptText script = {0};
    reader_text(&part->reader, file, &script.rest);
    if (!script_find(&script, "#", STR("required_ruby_version")))
        return;
    Str rest = str_trim_start(script.after);
    static const char *const openers[] = {"=", "Gem::Requirement.new", "(", "["};
    for (size_t index = 0; index < COUNT_OF(openers); index++)
        if (str_take_prefix(&rest, openers[index]))
            rest = str_trim_start(rest);
    part_declare(part, need_range(STR("ruby"), ORIGIN_MANIFEST, (Source){file, script.line},
                                  DIALECT_GEM, ruby_take_requirements(part->reader.arena, &rest)));
}

static void read_extensions(const ProjectPart *part, Str gemspec)
{
    ScriptText script = {0};
    reader_text(&part->reader, gemspec, &script.rest);
    while (script_find(&script, "#", STR("extensions")))
        if (str_contains(rest_of_line(script.after), "extconf.rb"))
            gems_declare_own_extension(part, (Source){gemspec, script.line});
}

/* `bundle exec` starts the same programs, so these only warn. */
static const WrapperScript binstubs[] = {
    {"bin/rails", .is_optional = true},
    {"bin/setup", .is_optional = true},
    {"bin/dev", .is_optional = true},
};

static void read_ruby(const ProjectPart *part)
{
    Str manifest = ecosystem_manifest(&ruby_ecosystem, &part->reader, part->folder);
    Str gemfile = reader_find(&part->reader, part->folder, ruby_ecosystem.manifests);
    Str gemspec = find_gemspec(&part->reader, part->folder);
    part_declare(part, need_presence(STR("ruby"), ORIGIN_MANIFEST, (Source){manifest, 0}));
    if (gemspec.length) {
        read_gemspec(part, gemspec);
        read_extensions(part, gemspec);
    }
    if (!gemfile.length)
        return;
    read_gemfile(part, gemfile);
    part_declare(part, need_presence(STR("bundle"), ORIGIN_COMPANION, (Source){gemfile, 0}));
    for (size_t i = 0; i < COUNT_OF(binstubs); i++)
        wrapper_script_read(part, &binstubs[i]);

    Bundle bundle = {part, .known = dependencies_index(part->reader.arena, gem_dependencies)};
    gemfile_read_gems(&bundle, gemfile, gemspec);
    Str lockfile = part_path(part, str_ends_with(gemfile, ".rb") ? "gems.locked" : "Gemfile.lock");
    gem_lock_read(&bundle, lockfile);
    gems_declare(&bundle);
    bundler_declare(&bundle, lockfile);
}

/* No gem and no web application, but gems that other projects use for their chores. */
static bool is_ruby_tooling(const ProjectPart *part)
{
    static const char tools[] =
        "cocoapods fastlane danger jekyll github-pages asciidoctor mdl ronn "
        "ronn-ng rubocop minitest xcpretty fpm license_finder";
    if (part_has(part, "config.ru") || find_gemspec(&part->reader, part->folder).length)
        return false;
    ScriptText script = {0};
    reader_text(&part->reader, part_path(part, "Gemfile"), &script.rest);
    while (script_find(&script, "#", STR("gem"))) {
        Str rest = rest_of_line(script.after);
        Str name;
        if (script_take_string(&rest, &name) && str_is_one_of(name, tools))
            return true;
    }
    return false;
}

/* "3.1.2p20" */
static Str without_patch_level(Str version)
{
    if (!str_contains(version, "pre"))
        str_cut(version, "p", &version, NULL);
    return version;
}

/* Steers the choice of a Ruby to install. The gems of a lockfile often refuse an older one than
 * wrote it, and Bundler 2.7 needs Ruby 3.2. */
static void imply_writer(const ToolchainFacts *facts, const Subject *ruby, NeedList *needs)
{
    Arena *arena = facts->check->arena;
    FOR_EACH (const Need, writer, facts->check->project->needs) {
        Release release;
        if (writer->role != ROLE_PREFERENCE || writer->origin != ORIGIN_MANIFEST ||
            !release_parse(writer->constraint.text, &release))
            continue;
        Str range = STR_EMPTY;
        if (str_equal(writer->subject, ruby->name))
            range = str_format(arena, "%llu.%llu", (unsigned long long)release.parts[0],
                               (unsigned long long)release.parts[1]);
        else if (str_is(writer->subject, "bundle") &&
                 release_compare(&release, &(Release){{2, 7}}) >= 0)
            range = STR(">=3.2");
        Need need = need_range(ruby->name, ORIGIN_HINT, writer->source, DIALECT_NPM, range);
        need.role = ROLE_PREFERENCE;
        need.folder = writer->folder;
        need.is_optional = writer->is_optional;
        if (range.length)
            LIST_PUSH(arena, needs, need);
    }
}

static void imply(ToolchainFacts *facts, NeedList *needs)
{
    const Subject *ruby = facts_subject(facts, "ruby");
    if (ruby && !ruby->inspection)
        imply_writer(facts, ruby, needs);
    ruby_imply(facts, needs);
    bundler_gather(facts, needs);
}

static const Quirks quirks[] = {
    {"ruby", .without_build = without_patch_level, .judge_more = ruby_judge_headers},
    {0},
};

const Ecosystem ruby_ecosystem = {
    .manifests = "Gemfile gems.rb",
    .find_manifest = find_gemspec,
    .read = read_ruby,
    .is_tooling = is_ruby_tooling,
    .quirks = quirks,
    .imply = imply,
    .judge = bundler_judge,
};

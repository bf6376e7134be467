/* What gems need of a machine. What is compiled depends on the platform and on what is installed,
 * so that waits until Ruby has been found. */
#include "catalog/dependencies/gems.h"
#include "catalog/releases.h"
#include "check/project/package_floor.h"
#include "check/runtimes/ruby/ruby.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"
#include "version/release.h"

#define HEADERS "ruby-headers"

/* A gem that has a row. */
typedef struct KnownGem {
    const Gem *gem;
    DependencyUse use; /* whose last feature is "source" */
    StrList platforms; /* of its lockfile */
    Str bundle_path;   /* where Bundler is told to install, or empty */
    Str folder;
} KnownGem;

/* The details of the need for HEADERS, which all the parts of a project share. */
typedef struct Compilation {
    LIST(KnownGem) gems;
    Source own_extension;
    bool is_own_optional;
} Compilation;

static Compilation *find_compilation(const Project *project)
{
    FOR_EACH (const Need, need, project->needs)
        if (need->kind == NEED_COMPONENT && str_is(need->subject, HEADERS))
            return (Compilation *)need->details;
    return NULL;
}

/* Whether the headers are needed is settled by ruby_imply, so the need itself is optional. */
static Compilation *compilation_of(const ProjectPart *part, Source source)
{
    Compilation *compilation = find_compilation(part->reader.project);
    if (compilation)
        return compilation;
    compilation = ARENA_NEW(part->reader.arena, Compilation);
    part_declare(part, (Need){NEED_COMPONENT, STR(HEADERS), source, .is_optional = true,
                              .details = compilation});
    return compilation;
}

/* `bundle install` does not compile it, but nothing of the project runs until it is. */
void gems_declare_own_extension(const ProjectPart *part, Source source)
{
    Compilation *compilation = compilation_of(part, source);
    compilation->own_extension = source;
    compilation->is_own_optional = part->is_optional;
    part_declare(part, need_presence(STR("cc"), ORIGIN_BUILD_FILE, source));
    part_declare(part, need_presence(STR("make"), ORIGIN_BUILD_FILE, source));
}

static Str oldest_version(Arena *arena, const Gem *gem)
{
    Constraint requirement = {DIALECT_GEM, gem->requirement};
    Str version = gem->version;
    if (!version.length && requirement.text.length)
        constraints_lowest_match(arena, (ConstraintList){&requirement, 1}, &version);
    return version;
}

/* Without a lockfile, Bundler takes the newest release that the requirement allows. */
static Str newest_version(Arena *arena, const Gem *gem)
{
    if (gem->version.length)
        return gem->version;
    Str oldest = oldest_version(arena, gem);
    Release release = {0};
    release_parse(oldest, &release);
    const Str tries[] = {STR("999"),
                         str_format(arena, "%llu.999", (unsigned long long)release.parts[0])};
    for (size_t i = 0; i < COUNT_OF(tries); i++)
        if (!gem->requirement.length ||
            constraint_match(arena, (Constraint){DIALECT_GEM, gem->requirement}, tries[i]) !=
                MATCH_NO)
            return tries[i];
    return oldest;
}

static void declare_highest_floor(const Bundle *bundle)
{
    Arena *arena = bundle->part->reader.arena;
    const Gem *highest = NULL;
    Str highest_floor = STR_EMPTY;
    for (const PackageFloor *row = gem_floors; row->names; row++) {
        for (Str rest = str_from(row->names), name; str_next_word(&rest, &name);) {
            const Gem *gem = map_get(&bundle->by_name, name);
            Str floor = gem && gem->standing == STANDING_SURE
                            ? package_floor(row, oldest_version(arena, gem))
                            : STR_EMPTY;
            if (gem && str_compare(floor, highest_floor) > 0) {
                highest = gem;
                highest_floor = floor;
            }
        }
    }
    if (!highest)
        return;
    Need need = need_range(STR("ruby"), ORIGIN_DEPENDENCY, highest->source, DIALECT_GEM,
                           str_concat(arena, STR(">= "), highest_floor));
    need.reason = str_format(arena, "%.*s %s", STR_ARG(highest->name),
                             str_to_c(arena, oldest_version(arena, highest)));
    part_declare(bundle->part, need);
}

void gems_declare(Bundle *bundle)
{
    const ProjectPart *part = bundle->part;
    Arena *arena = part->reader.arena;
    declare_highest_floor(bundle);
    StrList features = {0};
    FOR_EACH (const GemPointer, gem, bundle->gems)
        if ((*gem)->standing != STANDING_LEFT_OUT)
            LIST_PUSH(arena, &features, (*gem)->name);
    if (!bundle->is_locked)
        LIST_PUSH(arena, &features, STR("unlocked"));
    LIST_PUSH(arena, &features, STR("source"));

    FOR_EACH (const GemPointer, item, bundle->gems) {
        Gem *gem = *item;
        if (gem->standing == STANDING_LEFT_OUT || !map_get(&bundle->known, gem->name) ||
            (bundle->is_locked && !gem->version.length && gem->standing != STANDING_SURE))
            continue;
        gem->is_compiled |= str_is(bundle_setting(part, "BUNDLE_FORCE_RUBY_PLATFORM"), "true");
        DependencyUse use = {
            gem->name,   newest_version(arena, gem),
            DIALECT_GEM, gem->source,
            features,    .is_doubtful = gem->standing != STANDING_SURE || part->is_optional};
        Compilation *compilation = compilation_of(part, gem->source);
        LIST_PUSH(arena, &compilation->gems,
                  (KnownGem){gem, use, bundle->platforms, bundle_setting(part, "BUNDLE_PATH"),
                             part->folder});
    }
}

bool ruby_has_this_platform(const Host *host, StrList platforms)
{
    static const char *const systems[] = {
        [OS_LINUX] = "linux", [OS_MACOS] = "darwin", [OS_WINDOWS] = "mingw"};
    const char *processors =
        str_is(host->architecture, "x86_64") ? "x86_64 x64 universal" : "aarch64 arm64 universal";
    FOR_EACH (const Str, platform, platforms) {
        Str processor;
        str_cut(*platform, "-", &processor, NULL);
        if (str_contains(*platform, systems[host->os]) && str_is_one_of(processor, processors))
            return true;
    }
    return false;
}

static bool is_installed(const CheckContext *check, const Subject *ruby, const KnownGem *known_gem)
{
    Arena *arena = check->arena;
    const Gem *gem = known_gem->gem;
    if (!subject_works(ruby) || !gem->version.length)
        return false;
    StrList folders =
        ruby_specification_folders(check, ruby, known_gem->folder, known_gem->bundle_path);
    Str file = str_format(arena, "%.*s-%.*s.gemspec", STR_ARG(gem->name), STR_ARG(gem->version));
    FOR_EACH (const Str, place, folders)
        if (file_is_regular(arena, path_join(arena, *place, file)))
            return true;
    return false;
}

/* Bundler looks for a published build unless the lockfile, made for this platform, has none. */
static NeedList needs_here(const CheckContext *check, const Subject *ruby, const Map *known,
                           const KnownGem *known_gem)
{
    const Gem *gem = known_gem->gem;
    bool has_build =
        ruby_has_this_platform(check->host, gem->builds) || (gem->builds.count && !gem->has_source);
    DependencyUse use = known_gem->use;
    use.is_built = (has_build && !gem->is_compiled) || is_installed(check, ruby, known_gem);
    if (!gem->is_compiled && !ruby_has_this_platform(check->host, known_gem->platforms))
        use.features.count--;
    return dependency_needs(check->arena, known, &use);
}

static bool is_before(Arena *arena, Str version, const char *range)
{
    return version.length && constraint_match(arena, (Constraint){DIALECT_GEM, str_from(range)},
                                              version) == MATCH_YES;
}

/* Another Ruby than the system's would come with a newer RubyGems, if the project allows one. */
static bool may_have_old_rubygems(const ToolchainFacts *facts, const Subject *ruby)
{
    Arena *arena = facts->check->arena;
    if (!ruby_is_to_be_replaced(facts, ruby))
        return is_before(arena, subject_version(facts, ruby), "< 3.2");
    Target target = target_for(facts, ruby, NULL);
    return ruby_is_the_systems(facts, ruby) &&
           target_accepts(arena, ruby, &target, STR("3.3.999")) &&
           is_before(arena, releases_in_apt(facts->installers->distribution, ruby->name), "< 3.2");
}

/* A build that names its C library refuses a RubyGems that cannot tell them apart, as Debian 12's.
 * Where the lockfile also has the source, some releases of Bundler compile that. */
static void imply_rubygems(const CheckContext *check, const Subject *ruby,
                           const KnownGem *known_gem, NeedList *needs)
{
    const Gem *gem = known_gem->gem;
    bool names_libc = false;
    FOR_EACH (Str, build, gem->builds)
        names_libc |= str_contains(*build, "-linux-") &&
                      ruby_has_this_platform(check->host, (StrList){build, 1});
    if (!names_libc || gem->is_compiled)
        return;
    Need need =
        ruby->inspection
            ? need_range(STR("gem"), ORIGIN_DEPENDENCY, gem->source, DIALECT_GEM, STR(">= 3.3.22"))
            : need_range(ruby->name, ORIGIN_DEPENDENCY, gem->source, DIALECT_GEM, STR(">= 3.2"));
    need.reason = str_format(check->arena, "%.*s %.*s", STR_ARG(gem->name), STR_ARG(gem->version));
    need.is_optional = gem->has_source || known_gem->use.is_doubtful;
    LIST_PUSH(check->arena, needs, need);
}

/* Ruby's details become the need that takes its headers, where it lacks them or is absent. */
void ruby_imply(ToolchainFacts *facts, NeedList *needs)
{
    const CheckContext *check = facts->check;
    const Compilation *compilation = find_compilation(check->project);
    Subject *ruby = facts_subject(facts, "ruby");
    if (!compilation || !ruby)
        return;
    Need *headers = ARENA_NEW(check->arena, Need);
    *headers = (Need){.source = compilation->own_extension,
                      .reason = STR("the project's extension"),
                      .is_optional = compilation->is_own_optional};
    Map known = dependencies_index(check->arena, gem_dependencies);
    bool may_be_old = may_have_old_rubygems(facts, ruby);
    FOR_EACH (const KnownGem, known_gem, compilation->gems) {
        if (may_be_old)
            imply_rubygems(check, ruby, known_gem, needs);
        NeedList found = needs_here(check, ruby, &known, known_gem);
        FOR_EACH (const Need, need, found) {
            LIST_PUSH(check->arena, needs, *need);
            if (str_is(need->subject, "cc") &&
                (!headers->source.file.length || (headers->is_optional && !need->is_optional)))
                *headers = *need;
        }
    }
    if (headers->source.file.length &&
        (!ruby->inspection || (subject_works(ruby) && ruby_lacks_headers(check, ruby)))) {
        ruby->details = headers;
        facts_find_installers(facts);
    }
}

void ruby_judge_headers(const ToolchainFacts *facts, const Subject *subject, FindingList *findings)
{
    static const char *const packages[INSTALLER_COUNT] = {"ruby-dev", "ruby-devel", "ruby",
                                                          "ruby-dev"};
    const Need *need = subject->details;
    if (!need)
        return;
    /* Debian's ruby-full brings them, as does every Ruby that is no package. */
    bool is_the_systems = ruby_is_the_systems(facts, subject);
    if (ruby_is_to_be_replaced(facts, subject) &&
        !(is_the_systems && (facts->installers->system == INSTALLER_DNF ||
                             facts->installers->system == INSTALLER_APK)))
        return;
    Finding finding = subject_finding(subject, need, STATUS_BLOCK, FINDING_INCOMPLETE);
    finding.message = str_format(facts->check->arena,
                                 "Ruby's headers are not installed, but installing %.*s needs them",
                                 STR_ARG(need->reason));
    if (!subject->inspection)
        finding.cause = subject->name;
    if (!is_the_systems ||
        !install_add_system_package(facts->check, facts->installers, packages, &finding.fix))
        install_advise(facts->check, facts->installers, subject->name, &finding);
    LIST_PUSH(facts->check->arena, findings, finding);
}

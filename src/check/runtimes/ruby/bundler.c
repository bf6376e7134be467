/* Whether Bundler has installed the project's gems, and how to make it. */
#include "check/runtimes/ruby/ruby.h"
#include "check/topics/installation.h"
#include "platform/path.h"

/* The details of a package set, whose dependencies are in the order of `gems`. */
typedef struct Gemfile {
    LIST(GemPointer) gems;
    Str lockfile;
    bool is_locked;
    bool is_lock_stale; /* Bundler would rewrite it */
    Str bundle_path;
    Installation installation;
} Gemfile;

void bundler_declare(const Bundle *bundle, Str lockfile)
{
    const ProjectPart *part = bundle->part;
    Arena *arena = part->reader.arena;
    PackageSet *set = part_packages(part, &ruby_ecosystem);
    if (!set)
        return;
    Gemfile *gemfile = ARENA_NEW(arena, Gemfile);
    *gemfile = (Gemfile){.lockfile = lockfile,
                         .is_locked = bundle->is_locked,
                         .bundle_path = bundle_setting(part, "BUNDLE_PATH")};
    set->manager = STR("bundle");
    set->details = gemfile;
    gemfile->is_lock_stale = bundle->is_locked &&
                             !str_list_contains(bundle->platforms, STR("ruby")) &&
                             !ruby_has_this_platform(part->reader.project->host, bundle->platforms);
    FOR_EACH (const GemPointer, item, bundle->gems) {
        Gem *gem = *item;
        if (!gem->is_named || gem->standing != STANDING_SURE || gem->supply == SUPPLY_PATH ||
            str_is(gem->name, "bundler") || (gem->is_locked_root && !gem->version.length))
            continue;
        gemfile->is_lock_stale |= bundle->is_locked && !gem->version.length;
        LIST_PUSH(arena, &gemfile->gems, gem);
        LIST_PUSH(arena, &set->dependencies,
                  (Dependency){gem->name, .source = gem->source, .folder = part->folder});
    }
}

/* A build's file has its platform too: "nokogiri-1.18.1-x86_64-linux-gnu.gemspec". */
static void add_specifications(Arena *arena, Str folder, Map *installed)
{
    FolderEntryList entries = {0};
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str name = entry->name;
        if (!str_take_suffix(&name, ".gemspec"))
            continue;
        for (size_t end = 1; end <= name.length; end++)
            if (end == name.length || name.data[end] == '-')
                *map_slot(arena, installed, str_slice(name, 0, end)) = installed;
    }
}

/* A checkout is named after its repository, which the gem's name need not be, so any counts. */
static bool has_checkouts(Arena *arena, StrList folders)
{
    FOR_EACH (const Str, folder, folders)
        if (file_is_folder(arena, path_join(arena, path_parent(*folder), STR("bundler/gems"))))
            return true;
    return false;
}

static void gather_one(const CheckContext *check, const Subject *ruby, const PackageSet *set)
{
    Arena *arena = check->arena;
    Gemfile *gemfile = set->details;
    Installation *installation = &gemfile->installation;
    *installation = (Installation){set, gemfile->lockfile};
    /* Every `bundle install` leaves a lockfile. */
    if (!gemfile->is_locked)
        return;
    installation->exists = true;
    installation->place = set->folder.length ? str_concat(arena, STR("The bundle of "), set->folder)
                                             : STR("The bundle");
    StrList folders = subject_works(ruby) ? ruby_specification_folders(check, ruby, set->folder,
                                                                       gemfile->bundle_path)
                                          : (StrList){0};
    Map installed = {0};
    FOR_EACH (const Str, folder, folders)
        add_specifications(arena, *folder, &installed);
    bool has_git_gems = has_checkouts(arena, folders);
    for (size_t i = 0; i < gemfile->gems.count; i++) {
        const Gem *gem = gemfile->gems.items[i];
        Str stem = str_format(arena, "%.*s-%.*s", STR_ARG(gem->name), STR_ARG(gem->version));
        bool is_present =
            gem->supply == SUPPLY_GIT ? has_git_gems : map_get(&installed, stem) != NULL;
        LIST_PUSH(arena, &installation->packages,
                  (Installed){&set->dependencies.items[i], is_present});
    }
}

/* Far more gems are compiled than the catalog lists, and a machine without Ruby is seldom ready. */
static void imply_compiler(Arena *arena, Source source, NeedList *needs)
{
    static const char *const tools[] = {"cc", "make"};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        Need need = need_presence(str_from(tools[i]), ORIGIN_IMPLIED, source);
        need.reason = STR("gems with native extensions");
        need.systems = "linux";
        need.is_optional = true;
        LIST_PUSH(arena, needs, need);
    }
}

void bundler_gather(const ToolchainFacts *facts, NeedList *needs)
{
    const Subject *ruby = facts_subject(facts, "ruby");
    FOR_EACH (PackageSet *const, item, facts->check->project->packages) {
        const PackageSet *set = *item;
        if (!ruby || set->ecosystem != &ruby_ecosystem)
            continue;
        gather_one(facts->check, ruby, set);
        if (!ruby->inspection && set->dependencies.count)
            imply_compiler(facts->check->arena, (Source){set->dependencies.items[0].source.file},
                           needs);
    }
}

/* Bundler 2 remembers --frozen and --path in .bundle/config, so variables say both. */
static RemedyList install_commands(const ToolchainFacts *facts, const Subject *ruby,
                                   const PackageSet *set)
{
    Arena *arena = facts->check->arena;
    const Host *host = facts->check->host;
    const Gemfile *gemfile = set->details;
    bool is_posix = host_shell(host) == SHELL_POSIX;
    RemedyList fix = {0};
    if (is_posix && !host->is_administrator && !gemfile->bundle_path.length &&
        !environment_get(&host->environment, "GEM_HOME").length && ruby_is_the_systems(facts, ruby))
        LIST_PUSH(arena, &fix,
                  remedy_run(STAGE_DEPENDENCIES,
                             STR("export GEM_HOME=\"$(ruby -e 'print Gem.user_dir')\"")));
    Str command = STR("bundle install");
    if (gemfile->is_lock_stale) {
        LIST_PUSH(arena, &fix, remedy_run_in(STAGE_PERSON, set->folder, command));
        return fix;
    }
    if (gemfile->is_locked)
        command = is_posix ? STR("BUNDLE_FROZEN=true bundle install")
                           : STR("cmd /c 'set BUNDLE_FROZEN=true&& bundle install'");
    LIST_PUSH(arena, &fix, remedy_run_in(STAGE_DEPENDENCIES, set->folder, command));
    return fix;
}

void bundler_judge(const ToolchainFacts *facts, FindingList *findings)
{
    const Subject *ruby = facts_subject(facts, "ruby");
    FOR_EACH (PackageSet *const, set, facts->check->project->packages) {
        if (!ruby || (*set)->ecosystem != &ruby_ecosystem)
            continue;
        Gemfile *gemfile = (*set)->details;
        Installation installation = gemfile->installation;
        bool is_replaced = ruby_is_to_be_replaced(facts, ruby);
        FOR_EACH (Installed, gem, installation.packages)
            gem->is_present &= !is_replaced;
        installation.install = install_commands(facts, ruby, *set);
        size_t first = findings->count;
        installation_judge(facts->check, &installation, findings);
        for (size_t i = first; i < findings->count; i++) {
            Finding *finding = &findings->items[i];
            finding->subject = gemfile->lockfile;
            if (gemfile->is_lock_stale && finding->fix.count)
                finding->alternative =
                    STR("which rewrites the lockfile: it lacks this platform or a gem");
        }
    }
}

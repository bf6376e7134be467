/* Where an installation of Ruby keeps its gems and headers. */
#include "check/remedies/fix.h"
#include "check/runtimes/ruby/ruby.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"
#include "programs/places.h"
#include "version/release.h"

static Str prefix_of(Arena *arena, const Subject *ruby)
{
    return path_parent(path_parent(file_real_path(arena, ruby->inspection->program)));
}

/* "3.1.0" for any 3.1. */
static Str interface_version(Arena *arena, const Subject *ruby)
{
    Release release = {0};
    release_parse(ruby->inspection->answer->version, &release);
    return str_format(arena, "%llu.%llu.0", (unsigned long long)release.parts[0],
                      (unsigned long long)release.parts[1]);
}

bool ruby_is_to_be_replaced(const ToolchainFacts *facts, const Subject *ruby)
{
    return !subject_works(ruby) ||
           shortfall_of(facts, ruby, subject_version(facts, ruby)).status == STATUS_BLOCK;
}

bool ruby_is_the_systems(const ToolchainFacts *facts, const Subject *ruby)
{
    const Host *host = facts->check->host;
    if (!ruby_is_to_be_replaced(facts, ruby))
        return installers_is_system_file(host, ruby->inspection->program) ||
               installers_is_system_file(host, ruby->inspection->copy->real_path);
    Target target = target_for(facts, ruby, NULL);
    return facts->installers && fix_takes_system_package(facts, ruby, &target);
}

StrList ruby_specification_folders(const CheckContext *check, const Subject *ruby, Str folder,
                                   Str bundle_path)
{
    static const char *const own[] = {"$GEM_HOME", "~/.gem/ruby/{}",
                                      "$XDG_DATA_HOME/gem/ruby/{}|~/.local/share/gem/ruby/{}"};
    /* Debian's, Fedora's and Homebrew's, from the prefix. */
    static const char beside[] =
        "lib/ruby/gems/{} ../var/lib/gems/{} share/rubygems-integration/{} "
        "share/gems local/share/gems ../../../lib/ruby/gems/{}";
    Arena *arena = check->arena;
    Str version = interface_version(arena, ruby);
    StrList homes = {0};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        LIST_PUSH(arena, &homes, place_expand(arena, check->host, own[i]));
    Str prefix = prefix_of(arena, ruby);
    for (Str rest = str_from(beside), place; str_next_word(&rest, &place);)
        LIST_PUSH(arena, &homes, path_absolute(arena, prefix, place));
    Str rest = environment_get(&check->host->environment, "GEM_PATH");
    for (Str place; str_next_field(&rest, host_path_separator(check->host), &place);)
        LIST_PUSH(arena, &homes, path_from_native(arena, place));
    Str vendored = path_absolute(arena, path_join(arena, check->project->root, folder),
                                 bundle_path.length ? bundle_path : STR("vendor/bundle"));
    LIST_PUSH(arena, &homes, path_join(arena, vendored, STR("ruby/{}")));

    StrList folders = {0};
    FOR_EACH (const Str, home, homes) {
        Str place =
            path_join(arena, str_replace(arena, *home, "{}", version), STR("specifications"));
        if (!home->length || !file_is_folder(arena, place))
            continue;
        /* Told of a path, Bundler looks nowhere else but among the gems that are part of Ruby. */
        if (!bundle_path.length || home == &homes.items[homes.count - 1])
            LIST_PUSH(arena, &folders, place);
        LIST_PUSH(arena, &folders, path_join(arena, place, STR("default")));
    }
    return folders;
}

bool ruby_lacks_headers(const CheckContext *check, const Subject *ruby)
{
    Arena *arena = check->arena;
    Str prefix = prefix_of(arena, ruby);
    const char *version = interface_version(arena, ruby).data;
    Str library = str_format(arena, "lib/ruby/%s/mkmf.rb|share/ruby/mkmf.rb", version);
    Str header = str_format(arena, "include/ruby-%s/ruby/ruby.h|include/ruby/ruby.h", version);
    return check->host->os == OS_LINUX && metadata_has_files(arena, prefix, library.data) &&
           !metadata_has_files(arena, prefix, header.data);
}

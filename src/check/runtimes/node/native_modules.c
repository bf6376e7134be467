#include "check/runtimes/node/native_modules.h"

#include "catalog/dependencies/npm.h"
#include "check/runtimes/ecosystem.h"
#include "platform/path.h"
#include "programs/stand_in.h"

#define BUILD_FILE "binding.gyp"

struct NativeModuleFacts {
    Source source; /* of the first native module; without a file when there is none */
    Str package;   /* empty for the project's own */
    bool has_tools;
};

static bool has_build_file(const CheckContext *check, Str folder)
{
    Str file = path_join(check->arena, folder, STR(BUILD_FILE));
    return file_is_regular(check->arena, path_join(check->arena, check->project->root, file));
}

/* For when nothing is installed yet: it compiles always, or whenever no prebuilt binary fits. */
static bool is_known_addon(Str name)
{
    for (const KnownDependency *row = npm_dependencies; row->names; row++)
        if (str_is_one_of(STR(NPM_ADDON_BUILDER), row->tools) && str_is_one_of(name, row->names))
            return true;
    return str_is_one_of(name, "node-gyp nan node-addon-api");
}

/* A workspace installs a package beside the member that asks for it, or once for all. */
static bool is_native(const CheckContext *check, const PackageSet *set,
                      const Dependency *dependency)
{
    Arena *arena = check->arena;
    Str installed = path_join(arena, STR("node_modules"), dependency->name);
    return is_known_addon(dependency->name) ||
           has_build_file(check, path_join(arena, dependency->folder, installed)) ||
           has_build_file(check, path_join(arena, set->folder, installed));
}

static NativeModuleFacts find_native_module(const CheckContext *check)
{
    FOR_EACH (const Str, folder, check->project->folders)
        if (has_build_file(check, *folder))
            return (NativeModuleFacts){{path_join(check->arena, *folder, STR(BUILD_FILE))}};
    FOR_EACH (PackageSet *const, set, check->project->packages)
        FOR_EACH (const Dependency, dependency, (*set)->dependencies)
            if ((*set)->ecosystem == &node_ecosystem && is_native(check, *set, dependency))
                return (NativeModuleFacts){dependency->source, dependency->name};
    return (NativeModuleFacts){0};
}

NativeModuleFacts *native_modules_gather(const CheckContext *check)
{
    NativeModuleFacts *facts = ARENA_NEW(check->arena, NativeModuleFacts);
    if (check->host->os == OS_MACOS && ecosystem_is_in(&node_ecosystem, check->project)) {
        *facts = find_native_module(check);
        facts->has_tools = stand_in_has_developer_tools(check->arena, check->host);
    }
    return facts;
}

void native_modules_judge(const CheckContext *check, const NativeModuleFacts *facts,
                          FindingList *findings)
{
    if (!facts->source.file.length)
        return;
    Arena *arena = check->arena;
    Finding finding = {.kind = FINDING_SYSTEM_XCODE,
                       .subject = STR("xcode-select"),
                       .message = STR("The Xcode command line tools are installed"),
                       .source = facts->source};
    if (!facts->has_tools) {
        Str user = facts->package.length ? facts->package : STR("the project's native module");
        finding.status = facts->package.length ? STATUS_WARN : STATUS_BLOCK;
        finding.message = str_format(
            arena, "The Xcode command line tools are not installed, and node-gyp %s them for %.*s",
            facts->package.length ? "may need" : "needs", STR_ARG(user));
        LIST_PUSH(arena, &finding.fix, remedy_run(STAGE_PERSON, STR("xcode-select --install")));
    }
    LIST_PUSH(arena, findings, finding);
}

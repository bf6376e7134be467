#include "check/runtimes/java/android.h"

#include "check/topics/toolchain/gather.h"
#include "platform/path.h"
#include "programs/places.h"

#define ANDROID_SDK "android-sdk"

/* Where Android Studio puts it. */
static const char *const STUDIO_PLACES[] = {[OS_LINUX] = "~/Android/Sdk",
                                            [OS_MACOS] = "~/Library/Android/sdk",
                                            [OS_WINDOWS] = "$LOCALAPPDATA/Android/Sdk"};

void android_declare(const ProjectPart *part, AndroidUse use)
{
    Arena *arena = part->reader.arena;
    AndroidUse *details = ARENA_NEW(arena, AndroidUse);
    *details = use;
    Need need = {NEED_COMPONENT, STR(ANDROID_SDK), use.source, .is_optional = use.is_optional,
                 .details = details};
    if (use.is_doubtful) {
        part_declare_unchecked(part, need, "the build includes it only on some condition");
        return;
    }
    str_list_add_once(arena, &part->reader.project->types, STR("android"));
    part_declare(part, need);
}

/* The SDK for the Gradle build in `folder`, which is relative to the project's root. */
static AndroidSdk find_sdk(const CheckContext *check, Str folder)
{
    Arena *arena = check->arena;
    const Host *host = check->host;
    Str top = path_join(arena, check->project->root, folder);
    Str local = metadata_read_start(arena, top, "local.properties");
    Str named = java_property(arena, local, "sdk.dir", NULL);
    const struct {
        Str folder;
        bool is_announced;
    } places[] = {
        {named.length ? path_absolute(arena, top, named) : STR_EMPTY, true},
        {place_expand(arena, host, "$ANDROID_HOME"), true},
        {place_expand(arena, host, "$ANDROID_SDK_ROOT"), true},
        {place_expand(arena, host, STUDIO_PLACES[host->os])},
        {STR("/usr/lib/android-sdk")},
        {STR("/opt/android-sdk")},
        {STR("/opt/homebrew/share/android-commandlinetools")},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Str place = places[i].folder;
        if (!place.length || !file_is_folder(arena, place))
            continue;
        bool has_licences = metadata_has_files(arena, place, "licenses/android-sdk-license");
        if (places[i].is_announced || has_licences)
            return (AndroidSdk){place, places[i].is_announced, has_licences};
    }
    return (AndroidSdk){0};
}

static bool holds(Arena *arena, Str sdk, const char *folder, Str prefix)
{
    FolderEntryList entries = {0};
    folder_list(arena, path_join(arena, sdk, str_from(folder)), &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_has_prefix(entry->name, prefix))
            return true;
    return false;
}

static Str lacking_part(Arena *arena, Str sdk, const AndroidUse *use)
{
    if (!holds(arena, sdk, "platforms", str_concat(arena, STR("android-"), use->platform)))
        return use->platform.length ? str_concat(arena, STR("platform "), use->platform)
                                    : STR("a platform");
    if (!holds(arena, sdk, "build-tools", STR_EMPTY))
        return STR("the build tools");
    if (use->has_native_code && !holds(arena, sdk, "ndk", STR_EMPTY) &&
        !holds(arena, sdk, "ndk-bundle", STR_EMPTY))
        return STR("the NDK");
    return STR_EMPTY;
}

void android_gather(ToolchainFacts *facts, Subject *java)
{
    const CheckContext *check = facts->check;
    const Need *need = java_component(check->project, ANDROID_SDK);
    if (!need)
        return;
    AndroidSdk *sdk = ARENA_NEW(check->arena, AndroidSdk);
    *sdk = find_sdk(check, need->folder);
    if (sdk->folder.length && !sdk->has_licences)
        sdk->lacking = lacking_part(check->arena, sdk->folder, need->details);
    java_facts(java)->android = sdk;
    if (sdk->folder.length && !sdk->lacking.length)
        return;
    Str own = path_join(check->arena, sdk->folder, STR("cmdline-tools/latest/bin/sdkmanager"));
    if (sdk->folder.length && file_is_executable(check->arena, own) &&
        !locator_is_in_project(check->locator, own))
        sdk->manager = own;
    else if (locate(check->locator, STR("sdkmanager"))->on_path)
        sdk->manager = STR("sdkmanager");
    facts_find_installers(facts);
}

/* With the licences accepted, Gradle downloads the platform, the build tools, the NDK and CMake. */
static void advise_licences(const ToolchainFacts *facts, const AndroidSdk *sdk, Str folder,
                            Finding *finding)
{
    static const char *const packages[INSTALLER_COUNT] = {
        [INSTALLER_APT] = "sdkmanager", [INSTALLER_BREW] = "--cask android-commandlinetools"};
    Arena *arena = facts->check->arena;
    if (!sdk->manager.length &&
        !install_add_system_package(facts->check, facts->installers, packages, &finding->fix))
        LIST_PUSH(arena, &finding->hints,
                  STR("sdkmanager is among the command line tools at "
                      "https://developer.android.com/studio"));
    Str manager = sdk->manager.length ? facts_quote_path(facts, sdk->manager) : STR("sdkmanager");
    Str root = str_concat(arena, STR("--sdk_root="), path_to_native(arena, folder));
    LIST_PUSH(
        arena, &finding->fix,
        remedy_run(STAGE_PERSON, str_format(arena, "%s %s --licenses", str_to_c(arena, manager),
                                            str_to_c(arena, facts_quote(facts, root)))));
}

void android_judge(const ToolchainFacts *facts, FindingList *findings)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    const Subject *java = facts_subject(facts, "java");
    const AndroidSdk *sdk = java && java_facts(java) ? java_facts(java)->android : NULL;
    if (!sdk)
        return;
    const Need *need = java_component(check->project, ANDROID_SDK);
    Finding finding = {.kind = FINDING_SDK,
                       .subject = need->subject,
                       .source = need->source,
                       .path = sdk->folder,
                       .message = STR("Android SDK")};
    Str folder = sdk->folder.length
                     ? sdk->folder
                     : place_expand(arena, check->host, STUDIO_PLACES[check->host->os]);
    if (!sdk->is_announced)
        LIST_PUSH(arena, &finding.fix,
                  remedy_set(STAGE_TOOLS, STR("ANDROID_HOME"), path_to_native(arena, folder)));
    if (!sdk->folder.length || sdk->lacking.length) {
        finding.status = need->is_optional ? STATUS_WARN : STATUS_BLOCK;
        finding.message =
            sdk->folder.length
                ? str_format(arena, "The Android SDK lacks %.*s, and its licences are not accepted",
                             STR_ARG(sdk->lacking))
                : STR("No Android SDK: neither ANDROID_HOME nor local.properties leads to one");
        advise_licences(facts, sdk, folder, &finding);
    } else if (!sdk->is_announced) {
        finding.status = STATUS_WARN;
        finding.message = str_format(arena, "The Android SDK is at %.*s, but Gradle is not told so",
                                     STR_ARG(folder));
    }
    LIST_PUSH(arena, findings, finding);
}

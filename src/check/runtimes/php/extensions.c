/* Whether the extensions that a project needs are loaded. */
#include "check/project/settings.h"
#include "check/runtimes/php/php.h"
#include "check/topics/toolchain/gather.h"
#include "platform/path.h"

/* More missing extensions than this are one finding. */
enum { APART_LIMIT = 3 };

Str php_extension_of(Arena *arena, Str requirement)
{
    Str name = str_lower(arena, requirement);
    if (str_is(name, "lib-icu"))
        return STR("ext-intl");
    if (str_is_one_of(name, "lib-curl lib-iconv lib-libxml lib-openssl lib-xsl"))
        return str_replace(arena, name, "lib-", STR(EXTENSION_PREFIX));
    return str_starts_with(name, EXTENSION_PREFIX) && need_is_program_name(name) ? name : STR_EMPTY;
}

static bool is_extension(const Need *need)
{
    return need->kind == NEED_EXTENSION && str_starts_with(need->subject, EXTENSION_PREFIX);
}

/* `php -m` prints one name a line. Composer writes "Zend OPcache" as "zend-opcache". */
static bool is_loaded(Arena *arena, Str listing, Str extension)
{
    for (Str line; str_next_line(&listing, &line);)
        if (str_equal_ignoring_case(str_replace(arena, line, " ", STR("-")), extension))
            return true;
    return false;
}

/* Whether Composer has packages to unpack, and no program to do it with. */
static bool may_lack_unpacker(const ToolchainFacts *facts)
{
    const CheckContext *check = facts->check;
    const Subject *composer = facts_subject(facts, "composer");
    if (!composer || locate(check->locator, STR("unzip"))->selected)
        return false;
    Str folder = path_join(check->arena, check->project->root, composer->folder);
    return !file_is_folder(check->arena, path_join(check->arena, folder, STR("vendor")));
}

/* The subject's details are the probe that lists its extensions. */
void php_list_extensions(ToolchainFacts *facts)
{
    Subject *php = facts_subject(facts, "php");
    if (!subject_works(php) || php->details)
        return;
    bool is_wanted = may_lack_unpacker(facts);
    FOR_EACH (const Need, need, facts->check->project->needs)
        is_wanted |= is_extension(need);
    if (!is_wanted)
        return;
    php->details =
        inventory_start(facts->inventory, inventory_request(facts->inventory, php->name,
                                                            php->inspection->program, "-m"));
    facts_find_installers(facts);
}

/* It only warns, since Composer 2.5 then clones each package with git. */
void php_imply_unpacker(ToolchainFacts *facts, NeedList *needs)
{
    Arena *arena = facts->check->arena;
    const Subject *php = facts_subject(facts, "php");
    const Process *listing = php ? php->details : NULL;
    bool lacks_zip =
        listing ? process_succeeded(listing) && !is_loaded(arena, listing->output, STR("zip"))
                : php && !php->inspection && facts->check->host->os == OS_LINUX;
    if (!lacks_zip || !may_lack_unpacker(facts))
        return;
    Need need = need_presence(STR("unzip"), ORIGIN_IMPLIED,
                              subject_main_need(facts_subject(facts, "composer"))->source);
    need.alternatives = str_words(arena, STR("7z 7zz"));
    need.reason = STR("Composer's downloads");
    need.is_optional = true;
    LIST_PUSH(arena, needs, need);
}

static Str name_of(Str subject)
{
    return str_skip(subject, strlen(EXTENSION_PREFIX));
}

static Finding judge_one(const ToolchainFacts *facts, const Subject *php, const Need *need)
{
    Arena *arena = facts->check->arena;
    const Process *listing = php->details;
    Str extension = name_of(need->subject);
    Finding finding = {
        .kind = FINDING_EXTENSION,
        .subject = need->subject,
        .source = need->source,
        .is_optional = need_can_wait(need),
        .message = str_concat(arena, STR("PHP extension "), extension),
    };
    if (!process_succeeded(listing)) {
        finding.status = STATUS_WARN;
        finding.message =
            str_concat(arena, finding.message, STR(" was not checked: php -m failed"));
        LIST_PUSH(
            arena, &finding.fix,
            remedy_tell(STAGE_ADVICE, STR("Mend php.ini or the extension that makes php -m fail")));
    } else if (!is_loaded(arena, listing->output, extension)) {
        finding.status = need->is_optional ? STATUS_WARN : STATUS_BLOCK;
        finding.message = str_concat(arena, finding.message, STR(" is not loaded"));
        if (need->origin == ORIGIN_DEPENDENCY && need->reason.length)
            finding.message = str_format(arena, "%s, but %.*s requires it", finding.message.data,
                                         STR_ARG(need->reason));
        php_fix_extensions(facts, php, (StrList){&extension, 1}, &finding);
    }
    return finding;
}

static Finding merged(const ToolchainFacts *facts, const Subject *php, FindingList missing)
{
    Arena *arena = facts->check->arena;
    StrList names = {0};
    FOR_EACH (const Finding, each, missing)
        LIST_PUSH(arena, &names, name_of(each->subject));
    Finding finding = {
        .kind = FINDING_EXTENSION,
        .status = STATUS_BLOCK,
        .subject = STR("extensions"),
        .source = missing.items[0].source,
        .message = str_concat(arena, STR("Required PHP extensions are not loaded: "),
                              str_join(arena, names, ", ")),
    };
    php_fix_extensions(facts, php, names, &finding);
    return finding;
}

/* The finding by which PHP is to be installed or replaced; zeroed where there is none. */
static Finding find_fault(FindingList findings)
{
    FOR_EACH (const Finding, finding, findings)
        if (finding->is_about_runtime && str_is(finding->subject, "php") &&
            (finding->kind == FINDING_MISSING ||
             (finding->kind == FINDING_VERSION && finding->status == STATUS_BLOCK)))
            return *finding;
    return (Finding){0};
}

void php_judge_extensions(const ToolchainFacts *facts, FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Project *project = facts->check->project;
    const Subject *php = facts_subject(facts, "php");
    Finding fault = find_fault(*findings);
    if (php && fault.subject.length)
        php_foresee_extensions(facts, php, &fault, findings);
    if (!php || !php->details)
        return;

    FindingList missing = {0};
    FOR_EACH (const Need, need, project->needs) {
        if (!is_extension(need))
            continue;
        Finding finding = judge_one(facts, php, need);
        if (finding.status == STATUS_BLOCK && !settings_make_optional(project, need->subject) &&
            !settings_silence(project, finding_rule(&finding), need->subject))
            LIST_PUSH(arena, &missing, finding);
        else if (finding.status == STATUS_PASS ? need->origin != ORIGIN_DEPENDENCY
                                               : !fault.subject.length)
            LIST_PUSH(arena, findings, finding);
    }
    if (missing.count > APART_LIMIT) {
        missing.items[0] = merged(facts, php, missing);
        missing.count = 1;
    }
    FOR_EACH (Finding, finding, missing) {
        /* The system's packages are no use to the PHP that takes this one's place. */
        if (fault.subject.length) {
            finding->fix = fault.fix;
            finding->cause = fault.subject;
        }
        LIST_PUSH(arena, findings, *finding);
    }
}

/* Whether the extensions that a project needs are loaded, and how to get them. */
#include "base/ascii.h"
#include "check/project/settings.h"
#include "check/runtimes/php/php.h"
#include "check/topics/toolchain/gather.h"
#include "platform/path.h"

/* More missing extensions than this are one finding. */
enum { APART_LIMIT = 3 };

/* Debian's and Fedora's packages, where they are known. */
static const struct {
    const char *extensions;
    const char *names[INSTALLER_COUNT]; /* apt, dnf */
} packages[] = {
    {"dom simplexml xml xmlreader xmlwriter xsl", {"php-xml", "php-xml"}},
    {"mysqli mysqlnd pdo_mysql", {"php-mysql", "php-mysqlnd"}},
    {"pgsql pdo_pgsql", {"php-pgsql", "php-pgsql"}},
    {"sqlite3 pdo_sqlite", {"php-sqlite3", "php-pdo"}},
    {"amqp", {"php-amqp", "php-pecl-amqp"}},
    {"apcu", {"php-apcu", "php-pecl-apcu"}},
    {"bcmath", {"php-bcmath", "php-bcmath"}},
    {"bz2", {"php-bz2", "php-common"}},
    {"curl", {"php-curl", "php-common"}},
    {"gd", {"php-gd", "php-gd"}},
    {"gmp", {"php-gmp", "php-gmp"}},
    {"imagick", {"php-imagick", "php-pecl-imagick"}},
    {"imap", {"php-imap"}},
    {"intl", {"php-intl", "php-intl"}},
    {"ldap", {"php-ldap", "php-ldap"}},
    {"mbstring", {"php-mbstring", "php-mbstring"}},
    {"memcached", {"php-memcached", "php-pecl-memcached"}},
    {"mongodb", {"php-mongodb", "php-pecl-mongodb"}},
    {"redis", {"php-redis"}},
    {"soap", {"php-soap", "php-soap"}},
    {"tidy", {"php-tidy", "php-tidy"}},
    {"yaml", {"php-yaml", "php-pecl-yaml"}},
    {"zip", {"php-zip", "php-pecl-zip"}},
};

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

/* Debian's php-xml is for its default release, and php8.2-xml for /usr/bin/php8.2. */
static Str for_release(Arena *arena, const char *package, Str program)
{
    Str name = path_name(program);
    bool is_numbered = str_starts_with(name, "php") && ascii_is_digit(str_at(name, 3));
    return is_numbered && need_is_program_name(name)
               ? str_concat(arena, name, str_skip(str_from(package), strlen("php")))
               : str_from(package);
}

/* The system's package of an extension, where PHP is the system's and it is known. */
static Str package_of(const ToolchainFacts *facts, const Subject *php, Str extension)
{
    Installer system = facts->installers->system;
    Str program = php->inspection->copy->real_path;
    if (system == INSTALLER_COUNT || !installers_is_system_file(facts->check->host, program))
        return STR_EMPTY;
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        if (packages[i].names[system] && str_is_one_of(extension, packages[i].extensions))
            return for_release(facts->check->arena, packages[i].names[system], program);
    return STR_EMPTY;
}

static void add_fix(const ToolchainFacts *facts, const Subject *php, StrList extensions,
                    Finding *finding)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    StrList names = {0};
    StrList others = {0};
    FOR_EACH (const Str, extension, extensions) {
        Str package = package_of(facts, php, *extension);
        if (package.length)
            str_list_add_once(arena, &names, package);
        else
            LIST_PUSH(arena, &others, str_concat(arena, STR("extension="), *extension));
    }
    if (names.count)
        install_add_package(check, facts->installers, facts->installers->system,
                            str_join(arena, names, " "), &finding->fix);
    if (!others.count)
        return;
    LIST_PUSH(arena, &finding->fix, remedy_run(STAGE_PERSON, STR("php --ini")));
    LIST_PUSH(arena, &finding->hints,
              str_format(arena,
                         "Install the extension, then add %s to the php.ini that this names.",
                         str_join(arena, others, " and ").data));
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
    if (!listing || !process_succeeded(listing) || is_loaded(arena, listing->output, STR("zip")) ||
        !may_lack_unpacker(facts))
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
        .message = str_concat(arena, STR("PHP extension "), extension),
    };
    if (!process_succeeded(listing)) {
        finding.status = STATUS_WARN;
        finding.message =
            str_concat(arena, finding.message, STR(" was not checked: php -m failed"));
        LIST_PUSH(arena, &finding.fix, remedy_run(STAGE_ADVICE, STR("php -m")));
    } else if (!is_loaded(arena, listing->output, extension)) {
        finding.status = need->is_optional ? STATUS_WARN : STATUS_BLOCK;
        finding.message = str_concat(arena, finding.message, STR(" is not loaded"));
        if (need->origin == ORIGIN_DEPENDENCY && need->reason.length)
            finding.message = str_format(arena, "%s, but %.*s requires it", finding.message.data,
                                         STR_ARG(need->reason));
        add_fix(facts, php, (StrList){&extension, 1}, &finding);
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
    add_fix(facts, php, names, &finding);
    return finding;
}

/* The system's packages are no use to the PHP that an earlier finding's fix brings. */
static void follow_replacement(FindingList earlier, Finding *finding)
{
    FOR_EACH (const Finding, other, earlier) {
        if (other->kind == FINDING_VERSION && other->status == STATUS_BLOCK &&
            str_is(other->subject, "php")) {
            finding->fix = other->fix;
            finding->hints = (StrList){0};
        }
    }
}

void php_judge_extensions(const ToolchainFacts *facts, FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Project *project = facts->check->project;
    const Subject *php = facts_subject(facts, "php");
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
        else if (finding.status != STATUS_PASS || need->origin != ORIGIN_DEPENDENCY)
            LIST_PUSH(arena, findings, finding);
    }
    if (missing.count > APART_LIMIT) {
        missing.items[0] = merged(facts, php, missing);
        missing.count = 1;
    }
    FOR_EACH (Finding, finding, missing) {
        follow_replacement(*findings, finding);
        LIST_PUSH(arena, findings, *finding);
    }
}

/* How to get an extension, for the PHP that is here or the one that a fix brings. */
#include "base/ascii.h"
#include "check/project/settings.h"
#include "check/remedies/fix.h"
#include "check/runtimes/php/php.h"
#include "platform/path.h"

/* What the php-cli package of Debian 12 loads. Fedora's has those too that have no row below. */
#define PACKAGED_WITH_PHP                                                                       \
    "calendar core ctype date exif fileinfo filter ftp gettext hash iconv json libxml openssl " \
    "pcntl pcre pdo phar posix random readline reflection session shmop sockets sodium spl "    \
    "standard sysvmsg sysvsem sysvshm tokenizer zend-opcache zlib"

/* What a version manager's build has besides, with the options in catalog/prerequisites.c. */
#define BUILT_WITH_PHP                                                                            \
    "bcmath bz2 curl dba dom gd gmp intl mbstring mysqli mysqlnd pdo_mysql pdo_pgsql pdo_sqlite " \
    "pgsql simplexml soap sqlite3 xml xmlreader xmlwriter xsl zip"

/* Debian's and Fedora's packages, where they are known. */
static const struct {
    const char *extensions;
    const char *names[INSTALLER_COUNT]; /* apt, dnf */
} packages[] = {
    {"dom simplexml xml xmlreader xmlwriter xsl", {"php-xml", "php-xml"}},
    {"mysqli mysqlnd pdo_mysql", {"php-mysql", "php-mysqlnd"}},
    {"pgsql pdo_pgsql", {"php-pgsql", "php-pgsql"}},
    {"sqlite3 pdo_sqlite", {"php-sqlite3", "php-pdo"}},
    {"posix shmop sysvmsg sysvsem sysvshm", {NULL, "php-process"}},
    {"pdo", {NULL, "php-pdo"}},
    {"sodium", {NULL, "php-sodium"}},
    {"zend-opcache", {NULL, "php-opcache"}},
    {"amqp", {"php-amqp", "php-pecl-amqp"}},
    {"apcu", {"php-apcu", "php-pecl-apcu"}},
    {"bcmath", {"php-bcmath", "php-bcmath"}},
    {"bz2", {"php-bz2", "php-common"}},
    {"curl", {"php-curl", "php-common"}},
    {"gd", {"php-gd", "php-gd"}},
    {"gmp", {"php-gmp", "php-gmp"}},
    {"igbinary", {"php-igbinary", "php-pecl-igbinary"}},
    {"imagick", {"php-imagick", "php-pecl-imagick"}},
    {"imap", {"php-imap"}},
    {"intl", {"php-intl", "php-intl"}},
    {"ldap", {"php-ldap", "php-ldap"}},
    {"mbstring", {"php-mbstring", "php-mbstring"}},
    {"memcached", {"php-memcached", "php-pecl-memcached"}},
    {"mongodb", {"php-mongodb", "php-pecl-mongodb"}},
    {"msgpack", {"php-msgpack", "php-pecl-msgpack"}},
    {"pcov", {"php-pcov", "php-pecl-pcov"}},
    {"redis", {"php-redis"}},
    {"soap", {"php-soap", "php-soap"}},
    {"ssh2", {"php-ssh2", "php-pecl-ssh2"}},
    {"tidy", {"php-tidy", "php-tidy"}},
    {"uuid", {"php-uuid", "php-pecl-uuid"}},
    {"xdebug", {"php-xdebug"}},
    {"yaml", {"php-yaml", "php-pecl-yaml"}},
    {"zip", {"php-zip", "php-pecl-zip"}},
};

/* Debian's php-xml is for its default release, and php8.2-xml for /usr/bin/php8.2. */
static Str for_release(Arena *arena, const char *package, Str program)
{
    Str name = path_name(program);
    bool is_numbered = str_starts_with(name, "php") && ascii_is_digit(str_at(name, 3));
    return is_numbered && need_is_program_name(name)
               ? str_concat(arena, name, str_skip(str_from(package), strlen("php")))
               : str_from(package);
}

static const char *package_of(Installer system, Str extension)
{
    for (size_t i = 0; system < INSTALLER_COUNT && i < COUNT_OF(packages); i++)
        if (str_is_one_of(extension, packages[i].extensions))
            return packages[i].names[system];
    return NULL;
}

/* `system` is INSTALLER_COUNT where the PHP is not its own. */
static void add_fix(const ToolchainFacts *facts, Installer system, Str program, StrList extensions,
                    Finding *finding)
{
    Arena *arena = facts->check->arena;
    StrList names = {0};
    StrList lines = {0};
    FOR_EACH (const Str, extension, extensions) {
        const char *package = package_of(system, *extension);
        if (package)
            str_list_add_once(arena, &names, for_release(arena, package, program));
        else
            LIST_PUSH(arena, &lines, str_concat(arena, STR("extension="), *extension));
    }
    if (names.count)
        install_add_package(facts->check, facts->installers, system, str_join(arena, names, " "),
                            &finding->fix);
    if (lines.count)
        LIST_PUSH(arena, &finding->fix,
                  remedy_tell(STAGE_PERSON,
                              str_format(arena, "Install the extension%s, and add %s to php.ini",
                                         lines.count > 1 ? "s" : "",
                                         str_join(arena, lines, " and ").data)));
}

void php_fix_extensions(const ToolchainFacts *facts, const Subject *php, StrList extensions,
                        Finding *finding)
{
    Str program = php->inspection->copy->real_path;
    bool is_the_systems = installers_is_system_file(facts->check->host, program);
    add_fix(facts, is_the_systems ? facts->installers->system : INSTALLER_COUNT, program,
            extensions, finding);
}

static bool will_lack(Installer system, Str extension)
{
    if (package_of(system, extension))
        return true;
    return !str_is_one_of(extension, PACKAGED_WITH_PHP) &&
           (system != INSTALLER_COUNT || !str_is_one_of(extension, BUILT_WITH_PHP));
}

void php_foresee_extensions(const ToolchainFacts *facts, const Subject *php, const Finding *fault,
                            FindingList *findings)
{
    Arena *arena = facts->check->arena;
    Target target = target_for(facts, php, NULL);
    Installer system =
        fix_takes_system_package(facts, php, &target) ? facts->installers->system : INSTALLER_COUNT;
    /* What any other PHP holds is not known until it can be asked. */
    if (facts->check->host->os != OS_LINUX || target_candidate(arena, php, &target, false) ||
        (system != INSTALLER_APT && system != INSTALLER_DNF && system != INSTALLER_COUNT))
        return;
    Finding finding = {.kind = FINDING_EXTENSION,
                       .status = STATUS_WARN,
                       .subject = STR("extensions"),
                       .cause = php->name,
                       .is_optional = fault->is_optional};
    StrList names = {0};
    FOR_EACH (const Need, need, facts->check->project->needs) {
        Str name = need->subject;
        if (need->kind != NEED_EXTENSION || !str_take_prefix(&name, EXTENSION_PREFIX) ||
            need_can_wait(need) || !will_lack(system, name) || names.count == LIST_LENGTH_LIMIT ||
            settings_make_optional(facts->check->project, need->subject) ||
            settings_silence(facts->check->project, finding_rule(&finding), need->subject))
            continue;
        if (!names.count)
            finding.source = need->source;
        if (!need->is_optional)
            finding.status = fault->status;
        str_list_add_once(arena, &names, name);
    }
    if (!names.count)
        return;
    finding.message =
        str_concat(arena, STR("PHP will also need extensions: "), str_join(arena, names, ", "));
    add_fix(facts, system, STR_EMPTY, names, &finding);
    LIST_PUSH(arena, findings, finding);
}

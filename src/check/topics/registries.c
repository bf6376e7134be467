#include "check/topics/registries.h"

#include "check/machine/registry_settings.h"
#include "formats/address.h"
#include "formats/url.h"
#include "platform/file.h"
#include "platform/socket_table.h"

struct RegistryFacts {
    RegistrySettingList faulty; /* an address's value is only its host and port */
    bool has_read_table;
    bool knows_listeners;
    ListenerList listeners;
};

static bool is_loopback(Str host)
{
    Address address;
    return str_is(host, "localhost") ||
           (address_parse(host, &address) && address_is_loopback(&address));
}

/* Of a list, such as Go's, the first is tried first. */
static bool read_address(Arena *arena, Str text, Url *url)
{
    str_cut(text, ",", &text, NULL);
    str_cut(text, "|", &text, NULL);
    str_take_prefix(&text, "sparse+");
    return url_parse(arena,
                     str_contains(text, "://") ? text : str_concat(arena, STR("http://"), text),
                     url, NULL);
}

/* Nothing is dialled, so only an address on this machine can be known to be dead. */
static bool is_dead(const CheckContext *check, RegistryFacts *facts, RegistrySetting *setting)
{
    Url url;
    /* Under WSL, the port may be one of Windows'. */
    if (check->host->is_wsl || !read_address(check->arena, setting->value, &url) || !url.port ||
        !is_loopback(url.host))
        return false;
    if (!facts->has_read_table)
        facts->knows_listeners = socket_table_read(check->arena, false, &facts->listeners, NULL);
    facts->has_read_table = true;
    FOR_EACH (const Listener, listener, facts->listeners)
        if (listener->port == url.port && is_loopback(listener->address))
            return false;
    url.scheme = STR_EMPTY;
    setting->value = url_authority(check->arena, &url);
    return facts->knows_listeners;
}

RegistryFacts *registries_gather(const CheckContext *check)
{
    RegistryFacts *facts = ARENA_NEW(check->arena, RegistryFacts);
    RegistrySettingList settings = registry_settings_read(check);
    FOR_EACH (RegistrySetting, setting, settings) {
        bool is_faulty = true;
        if (setting->kind == SETTING_ADDRESS)
            is_faulty = is_dead(check, facts, setting);
        else if (setting->kind != SETTING_UNSET_VARIABLE)
            is_faulty = file_status(check->arena, setting->value).kind == FILE_MISSING;
        if (is_faulty)
            LIST_PUSH(check->arena, &facts->faulty, *setting);
    }
    return facts;
}

/* Whether to do without a proxy or a certificate is for a person to say. */
static Remedy removal(const CheckContext *check, const RegistrySetting *setting)
{
    if (setting->source.file.length)
        return check_edit(check, STAGE_PERSON, setting->source.file, setting->source.line);
    return remedy_set(STAGE_PERSON, setting->key, STR_EMPTY);
}

static void describe_variable(const CheckContext *check, const RegistrySetting *setting,
                              Finding *finding)
{
    Arena *arena = check->arena;
    bool stops = str_is_one_of(setting->tool->subject, setting->row->strict_tools);
    finding->kind = FINDING_INSTALLER_VARIABLE;
    finding->status = stops || setting->is_needed ? STATUS_BLOCK : STATUS_WARN;
    finding->message = str_format(arena, "%.*s is not set, and %.*s %s", STR_ARG(setting->key),
                                  STR_ARG(setting->tool->subject),
                                  stops ? "stops without it" : "reads it for a registry");
    Str prompt = host_shell(check->host) == SHELL_POSIX
                     ? STR("printf '@: ' && read -r @ && export @")
                     : STR("$env:@ = Read-Host '@'");
    LIST_PUSH(arena, &finding->fix,
              remedy_run(STAGE_PERSON, str_replace(arena, prompt, "@", setting->key)));
    finding->alternative = STR("and enter its value");
    if (finding->status == STATUS_BLOCK)
        finding->stops = setting->tool->subject;
}

static Finding describe(const CheckContext *check, const RegistrySetting *setting)
{
    Arena *arena = check->arena;
    Finding finding = {.status = STATUS_WARN, .subject = setting->key, .source = setting->source};
    if (setting->kind == SETTING_UNSET_VARIABLE) {
        describe_variable(check, setting, &finding);
        return finding;
    }
    if (setting->kind == SETTING_ADDRESS) {
        finding.kind = FINDING_INSTALLER_PROXY;
        finding.message = str_format(arena, "%.*s sends %.*s to %.*s, where nothing listens",
                                     STR_ARG(setting->key), STR_ARG(setting->tool->subject),
                                     STR_ARG(setting->value));
        finding.alternative = STR("or start that server");
    } else {
        finding.kind =
            setting->kind == SETTING_SCRIPT ? FINDING_PROJECT_SCRIPT : FINDING_INSTALLER_FILE;
        if (setting->kind == SETTING_SCRIPT || setting->row->needs_certificate)
            finding.status = STATUS_BLOCK;
        finding.path = setting->value;
        finding.message = str_format(arena, "%.*s tells %.*s to use %.*s, which is not there",
                                     STR_ARG(setting->key), STR_ARG(setting->tool->subject),
                                     STR_ARG(setting->value));
        finding.alternative = STR("or put the file back");
    }
    LIST_PUSH(arena, &finding.fix, removal(check, setting));
    return finding;
}

void registries_judge(const CheckContext *check, const RegistryFacts *facts, FindingList *findings)
{
    FOR_EACH (const RegistrySetting, setting, facts->faulty)
        LIST_PUSH(check->arena, findings, describe(check, setting));
}

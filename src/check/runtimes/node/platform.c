#include "check/runtimes/node/platform.h"

#include "check/runtimes/node/node_set.h"

Str node_os(const Host *host)
{
    static const char *const names[] = {
        [OS_LINUX] = "linux", [OS_MACOS] = "darwin", [OS_WINDOWS] = "win32"};
    return str_from(names[host->os]);
}

Str node_cpu(const Host *host)
{
    static const struct {
        const char *architectures;
        const char *cpu;
    } names[] = {
        {"x86_64 amd64", "x64"},         {"aarch64", "arm64"}, {"i386 i586 i686 x86", "ia32"},
        {"armv6l armv7l armv8l", "arm"}, {"ppc64le", "ppc64"}, {"loongarch64", "loong64"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is_one_of(host->architecture, names[i].architectures))
            return str_from(names[i].cpu);
    return host->architecture;
}

bool node_uses_musl(Arena *arena, const Host *host)
{
    return host->os == OS_LINUX && file_is_regular(arena, STR("/etc/alpine-release"));
}

Str node_platform_words(Arena *arena, const Value *field)
{
    StrList words = {0};
    MemberList items = limited_members(field);
    FOR_EACH (const Member, item, items)
        LIST_PUSH(arena, &words, value_text(item->value));
    return words.count ? str_join(arena, words, " ") : value_text(field);
}

bool node_platform_allows(Str words, Str own)
{
    bool has_list = false;
    bool is_listed = false;
    for (Str word; str_next_word(&words, &word);) {
        bool is_refusal = str_take_prefix(&word, "!");
        if (is_refusal && str_equal(word, own))
            return false;
        has_list |= !is_refusal;
        is_listed |= !is_refusal && (str_equal(word, own) || str_is(word, "any"));
    }
    return is_listed || !has_list;
}

/* What one manifest or package says of itself. */
typedef struct Claim {
    Str name;
    Str os;
    Str cpu;
    Source source;
} Claim;

static bool report_if_refused(const CheckContext *check, const PackageSet *set, Claim claim,
                              FindingList *findings)
{
    Arena *arena = check->arena;
    bool is_os = !node_platform_allows(claim.os, node_os(check->host));
    if (!is_os && node_platform_allows(claim.cpu, node_cpu(check->host)))
        return false;
    /* The other managers only warn of it. A Mac or Windows on Arm may run an x64 Node.js. */
    bool is_refused = (str_is(set->manager, "npm") || node_set(set)->settings.is_yarn_1) &&
                      (is_os || check->host->os == OS_LINUX);
    Finding finding = {
        .kind = FINDING_PROJECT_PLATFORM,
        .status = is_refused ? STATUS_BLOCK : STATUS_WARN,
        .subject = is_os ? STR("os") : STR("cpu"),
        .source = claim.source,
        .required = is_os ? claim.os : claim.cpu,
        .found = is_os ? node_os(check->host) : node_cpu(check->host),
        .alternative = STR("if that is out of date; otherwise use a machine that it allows"),
    };
    finding.message =
        str_format(arena, "%.*s has %s '%.*s', but this machine's is %.*s", STR_ARG(claim.name),
                   finding.subject.data, STR_ARG(finding.required), STR_ARG(finding.found));
    LIST_PUSH(arena, &finding.fix,
              check_edit(check, STAGE_PERSON, claim.source.file, claim.source.line));
    LIST_PUSH(arena, findings, finding);
    return true;
}

void node_platform_judge(const CheckContext *check, const PackageSet *set, FindingList *findings)
{
    Arena *arena = check->arena;
    const NodeSet *node = node_set(set);
    const NodeManifest *top = node->manifests.items;
    const Value *os = value_get(top->value, "os");
    const Value *cpu = value_get(top->value, "cpu");
    Claim claim = {STR("The project"), node_platform_words(arena, os),
                   node_platform_words(arena, cpu)};
    claim.source =
        source_of(top->file, node_platform_allows(claim.os, node_os(check->host)) ? cpu : os);
    if (check->project->way == WAY_DOCKER || report_if_refused(check, set, claim, findings))
        return;
    FOR_EACH (LockedPackage *const, item, node->lockfile.packages) {
        const LockedPackage *package = *item;
        claim =
            (Claim){package->name, package->os, package->cpu, {node->lockfile.file, package->line}};
        if (!package->is_optional && report_if_refused(check, set, claim, findings))
            return;
    }
}

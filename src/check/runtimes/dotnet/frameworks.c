/* The shared frameworks. An SDK builds for older ones, but holds only its own to run on. */
#include "check/runtimes/dotnet/dotnet.h"

#define CORE "Microsoft.NETCore.App"
#define DESKTOP "Microsoft.WindowsDesktop.App"

enum { OPENING_TAG_LIMIT = 1024 };

static bool property_is(const Reader *reader, Str project, const char *name, const char *values)
{
    Property property = dotnet_property(reader, project, name);
    return !property.is_uncertain && str_is_one_of_any_case(str_trim(property.text), values);
}

static bool is_program(const Reader *reader, Str project)
{
    Str start = reader_start(reader, project, OPENING_TAG_LIMIT);
    return str_contains(start, "\"Microsoft.NET.Sdk.Web\"") ||
           str_contains(start, "\"Microsoft.NET.Sdk.Worker\"") ||
           property_is(reader, project, "OutputType", "exe winexe");
}

static bool rolls_forward(const Reader *reader, Str project)
{
    const char *policies = "major latestmajor";
    Str setting = environment_get(&reader->project->host->environment, "DOTNET_ROLL_FORWARD");
    return str_is_one_of_any_case(setting, policies) ||
           property_is(reader, project, "RollForward", policies) ||
           property_is(reader, project, "SelfContained", "true");
}

void dotnet_read_frameworks(const ProjectPart *part, Str project, Release framework, Source source)
{
    const Reader *reader = &part->reader;
    Need need = {.kind = NEED_COMPONENT, .origin = ORIGIN_MANIFEST, .source = source};
    if ((property_is(reader, project, "UseWPF", "true") ||
         property_is(reader, project, "UseWindowsForms", "true")) &&
        !dotnet_property(reader, project, "EnableWindowsTargeting").text.length) {
        need.subject = STR(DESKTOP);
        need.systems = "linux macos";
        part_declare(part, need);
    } else if (is_program(reader, project) && !rolls_forward(reader, project)) {
        need.subject = STR(CORE);
        need.constraint = (Constraint){
            DIALECT_NPM, str_format(reader->arena, "%llu", (unsigned long long)framework.parts[0])};
        need.is_optional = true;
        part_declare(part, need);
    }
}

static void judge_desktop(const ToolchainFacts *facts, const Need *need, FindingList *findings)
{
    Finding finding = {
        .kind = FINDING_PROJECT_PLATFORM,
        .status = need->is_optional ? STATUS_WARN : STATUS_BLOCK,
        .subject = need->source.file,
        .source = need->source,
        .message = STR("A WPF or Windows Forms project builds only on Windows"),
        .alternative = STR("to build it here; it will still run only on Windows"),
    };
    LIST_PUSH(facts->check->arena, &finding.fix,
              remedy_set(STAGE_TOOLS, STR("EnableWindowsTargeting"), STR("true")));
    if (!environment_get(&facts->check->host->environment, "EnableWindowsTargeting").length)
        LIST_PUSH(facts->check->arena, findings, finding);
}

static void judge_core(const ToolchainFacts *facts, const Subject *dotnet, const Need *need,
                       FindingList *findings)
{
    Arena *arena = facts->check->arena;
    StrList installed = dotnet_runtimes_of(dotnet);
    Str newer = STR_EMPTY;
    FOR_EACH (const Str, version, installed) {
        if (constraint_match(arena, need->constraint, *version) == MATCH_YES)
            return;
        if (dotnet_is_newer(arena, *version, str_concat(arena, need->constraint.text, STR(".0.0"))))
            newer = *version;
    }
    /* With only older ones, the SDK is too old as well, and has been reported. */
    if (!newer.length)
        return;
    Finding finding = subject_finding(dotnet, need, STATUS_WARN, FINDING_INCOMPLETE);
    finding.found = newer;
    finding.message = str_format(
        arena, "The program will build but not start: it needs the .NET %.*s runtime, not %.*s",
        STR_ARG(need->constraint.text), STR_ARG(newer));
    LIST_PUSH(arena, &finding.fix,
              remedy_set(STAGE_TOOLS, STR("DOTNET_ROLL_FORWARD"), STR("Major")));
    finding.alternative = STR("or install that runtime beside this one");
    LIST_PUSH(arena, findings, finding);
}

void dotnet_judge_frameworks(const ToolchainFacts *facts, FindingList *findings)
{
    const Subject *dotnet = facts_subject(facts, "dotnet");
    FOR_EACH (const Need, need, facts->check->project->needs) {
        if (need->kind == NEED_COMPONENT && str_is(need->subject, DESKTOP))
            judge_desktop(facts, need, findings);
        else if (need->kind == NEED_COMPONENT && str_is(need->subject, CORE) &&
                 subject_works(dotnet))
            judge_core(facts, dotnet, need, findings);
    }
}

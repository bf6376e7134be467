#include "check/topics/wrapper_scripts.h"

#include "check/project/wrapper_script.h"
#include "check/remedies/install.h"
#include "platform/path.h"

struct WrapperScriptFacts {
    StrList programs; /* of the wrappers, that are installed */
    Installers installers;
};

WrapperScriptFacts *wrapper_scripts_gather(const CheckContext *check)
{
    WrapperScriptFacts *facts = ARENA_NEW(check->arena, WrapperScriptFacts);
    bool lacks_program = false;
    FOR_EACH (const BrokenScript, script, check->project->broken_scripts) {
        Str program = str_from(script->wrapper->program);
        if (script->absent.length && locate(check->locator, program)->on_path)
            LIST_PUSH(check->arena, &facts->programs, program);
        else
            lacks_program |= script->absent.length > 0;
    }
    if (lacks_program)
        facts->installers = installers_find(check->arena, check->host, check->locator);
    return facts;
}

static Finding script_finding(const CheckContext *check, const BrokenScript *script, Str cause)
{
    Str file = path_join(check->arena, script->folder, str_from(script->wrapper->name));
    return (Finding){
        .kind = FINDING_PROJECT_SCRIPT,
        .status = script->is_optional ? STATUS_WARN : STATUS_BLOCK,
        .subject = file,
        .source = {file, 0},
        .message =
            str_format(check->arena, "%.*s cannot start: %.*s", STR_ARG(file), STR_ARG(cause)),
    };
}

static Finding unstartable(const CheckContext *check, const BrokenScript *script)
{
    Arena *arena = check->arena;
    StrList causes = {0};
    if (script->has_crlf)
        LIST_PUSH(arena, &causes, STR("has CRLF line ends"));
    if (script->lacks_run_bit)
        LIST_PUSH(arena, &causes, STR("is not executable"));
    Finding finding = script_finding(
        check, script, str_concat(arena, STR("it "), str_join(arena, causes, " and ")));
    Str file = check_quote_file(check, finding.subject);
    if (script->has_crlf) {
        /* The sed of macOS knows no \r. */
        const char *editor = check->host->os == OS_MACOS ? "perl -pi -e" : "sed -i";
        LIST_PUSH(arena, &finding.fix,
                  remedy_run(STAGE_PERSON,
                             str_format(arena, "%s 's/\\r$//' %.*s", editor, STR_ARG(file))));
    }
    if (script->lacks_run_bit)
        LIST_PUSH(arena, &finding.fix,
                  remedy_run(STAGE_PERSON, str_concat(arena, STR("chmod +x "), file)));
    return finding;
}

/* Where the program itself is installed, it may well build the project. */
static Finding incomplete(const CheckContext *check, const WrapperScriptFacts *facts,
                          const BrokenScript *script)
{
    Arena *arena = check->arena;
    const WrapperScript *wrapper = script->wrapper;
    Finding finding =
        script_finding(check, script, str_concat(arena, script->absent, STR(" is missing")));
    if (str_list_contains(facts->programs, str_from(wrapper->program)))
        finding.status = STATUS_WARN;
    else
        install_add_commands(check, &facts->installers, str_from(wrapper->program), &finding.fix);
    LIST_PUSH(arena, &finding.fix,
              remedy_run_in(STAGE_PERSON, script->folder,
                            str_format(arena, "%s %s", wrapper->program, wrapper->remake)));
    finding.alternative = STR("or restore the file, if it was deleted");
    return finding;
}

void wrapper_scripts_judge(const CheckContext *check, const WrapperScriptFacts *facts,
                           FindingList *findings)
{
    if (check->project->way == WAY_DOCKER)
        return;
    FOR_EACH (const BrokenScript, script, check->project->broken_scripts) {
        if (script->absent.length)
            LIST_PUSH(check->arena, findings, incomplete(check, facts, script));
        if ((script->has_crlf || script->lacks_run_bit) && check->host->os != OS_WINDOWS)
            LIST_PUSH(check->arena, findings, unstartable(check, script));
    }
}

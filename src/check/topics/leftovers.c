#include "check/topics/leftovers.h"

#include "integrations/settings/share.h"

struct LeftoverFacts {
    AgentList agents;
    Str *abandoned; /* each agent's settings file, or empty */
};

LeftoverFacts *leftovers_gather(const CheckContext *check)
{
    LeftoverFacts *facts = ARENA_NEW(check->arena, LeftoverFacts);
    facts->agents = location_agents(check->arena);
    facts->abandoned = ARENA_ARRAY(check->arena, Str, facts->agents.count);
    for (size_t i = 0; i < facts->agents.count; i++) {
        Str name = agent_user_settings(check->arena, check->host, facts->agents.items[i]);
        if (share_is_abandoned(check->arena, facts->agents.items[i], name))
            facts->abandoned[i] = name;
    }
    return facts;
}

void leftovers_judge(const CheckContext *check, const LeftoverFacts *facts, FindingList *findings)
{
    Arena *arena = check->arena;
    for (size_t i = 0; i < facts->agents.count; i++) {
        if (!facts->abandoned[i].length)
            continue;
        const Agent *agent = facts->agents.items[i];
        Finding finding = {
            .kind = FINDING_SYSTEM_LEFTOVERS,
            .status = STATUS_WARN,
            .subject = str_from(agent->name),
            .message = str_format(arena, "An earlier run was not cleaned out of the settings of %s",
                                  agent->title),
            .path = facts->abandoned[i],
        };
        LIST_PUSH(arena, &finding.fix, remedy_run(STAGE_ADVICE, STR("sentinel-env cleanup")));
        LIST_PUSH(arena, &finding.hints,
                  STR("Its entries do nothing outside a run, and your own edits will be kept."));
        LIST_PUSH(arena, findings, finding);
    }
}

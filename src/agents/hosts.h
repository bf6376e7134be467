/* The servers that a guarded agent cannot work without, each as "HOST" or "HOST:PORT". */
#pragma once

#include "catalog/agents.h"
#include "platform/host.h"

/* Its maker's. */
StrList agent_own_hosts(Arena *arena, const Agent *agent);

/* Those that the user's variables and own settings point it at. A project's do not count. */
void agent_add_chosen_servers(Arena *arena, const Host *host, const Agent *agent, StrList *servers);

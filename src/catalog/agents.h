/* The AI coding agents we know. Adding one is a row in agents.c, and a test says which schema lacks
 * its name. One that is guarded through a hook also has a folder in src/guard/adapters/. */
#pragma once

#include "base/str.h"

#define AGENT_FAMILY_UNKNOWN "unknown"

/* Lists are separated by spaces. All but the name and the family may be NULL. */
typedef struct Agent {
    const char *name;          /* of the executable, and `source` in rules and the log */
    const char *family;        /* whose models it runs; unknown where the user chooses */
    const char *folder;        /* what it calls its folders in the home, if not by its name */
    const char *home_variable; /* names a folder that takes the place of `settings_folder` */
    bool variable_moves_home;  /* or rather the place of the home that holds it */

    /* The rest is for the guarded ones. The presets are made from their files and folders. */
    const char *guard;          /* how a run guards it, in a few words */
    const char *title;          /* "Claude Code" */
    const char *package;        /* on npm */
    const char *install_folder; /* part of the path that its own installer uses */
    const char *hook_event;     /* what it calls the moment before a tool runs */

    const char *settings_folder; /* in the home, and in a project */
    const char *settings_files;  /* what in there can switch a hook off; the main file first */
    const char *authored_files;  /* what else in there people write, and would miss */
    const char *state_folders;   /* others in the home that it writes to */
    const char *state_file;      /* in the home; its copies' names start with this too */

    const char *hosts;            /* of its models and its login */
    const char *server_variables; /* that point it at another server */
    const char *server_settings;  /* the same in its main settings file, as dotted keys */

    /* Of its main settings file, where that is JSON. */
    bool shares_settings; /* `run --hooks user` puts the hook there */
    bool takes_mcp_entry; /* `run --gemini-mcp` puts the team server there */
    bool reads_comments;
} Agent;

typedef struct AgentTable {
    const Agent *items;
    size_t count;
} AgentTable;

AgentTable agent_registry(void);

/* The entry for an executable's name, or NULL. */
const Agent *agent_find(Str name);

/* The family of any name, registered or not. */
const char *agent_family(Str name);

/* The same as agent_find, but NULL for one that is not guarded. */
const Agent *agent_find_guarded(Str name);

/* The guarded agents by family, which is their order in the help and the presets. Start with NULL;
 * NULL follows the last. */
const Agent *agent_next_guarded(const Agent *previous);

#define FOR_EACH_GUARDED_AGENT(agent) \
    for (const Agent *agent = agent_next_guarded(NULL); agent; agent = agent_next_guarded(agent))

/* Their names, separated by spaces. */
Str agent_guarded_names(Arena *arena);

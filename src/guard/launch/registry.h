/* The runs on this machine. Each has a folder, which it keeps locked while it lives: so a folder
 * that can be locked is what a killed run left. The folders are in the state folder, where they
 * outlast a restart, or else in the spare one. Another host's runs are never among them. */
#pragma once

#include "guard/gate/gate.h"
#include "platform/host.h"
#include "platform/store.h"

/* In a run's temporary folder. */
#define BOOTSTRAP_CHANNELS "channels"
#define BOOTSTRAP_CA_BUNDLE "ca-bundle.pem"

typedef struct RunEntry {
    Str agent_id;
    int process_id;
    int64_t started; /* seconds since 1970 */
    Str command;     /* redacted */
    Str working_directory;
    Str confinement; /* a level's name; empty for none */
    Str bootstrap;   /* its temporary folder, which may not exist yet */

    /* Set by the registry. `folder` is private, and the place for notes of what must be undone. */
    Str folder;
    FolderLock lock;
} RunEntry;

typedef LIST(RunEntry) RunEntryList;

/* The entry for a run by this process. Nothing is written. */
RunEntry registry_new_entry(Arena *arena, const Host *host, Str agent_id, Str command);

/* Creates and locks the run's folder. */
bool registry_enter(Arena *arena, const Host *host, RunEntry *entry, Error *error);

/* It exists while the run lives, if that waits for approvals. */
Str registry_questions_folder(Arena *arena, const RunEntry *entry);

/* Names this process as the run's, now that the one that began it has gone. */
void registry_take_over(Arena *arena, RunEntry *entry);

/* The runs that are alive, oldest first. Their locks are not ours. */
RunEntryList registry_live(Arena *arena, const Host *host);

/* The runs that were killed, each now locked by us. Of one killed as it began, only `agent_id` and
 * `folder` are known. */
RunEntryList registry_claim_dead(Arena *arena, const Host *host);

/* Both give up the lock. The first removes the folder; the second keeps it for another try. */
bool registry_leave(Arena *arena, RunEntry *entry, Error *error);
void registry_release(RunEntry *entry);

/* The name that a run goes by: a random UUID. Fails only when the system has no random bytes. */
bool identity_generate(Arena *arena, Str *agent_id, Error *error);

/* Which files a run keeps. The nearest of the folders that we know decides. */
#pragma once

#include "base/map.h"
#include "platform/host.h"

typedef enum Role {
    ROLE_KEPT,
    ROLE_AGENTS_OWN, /* kept too, but undone only when named: it holds the history and the login */
    ROLE_CACHE,
    ROLE_TEMPORARY,
} Role;

typedef struct Scope {
    Map roles; /* by real path */
    StrList kept_folders;
    StrList agents_files; /* their copies' names start with these too */
} Scope;

/* For a run that started in `folder`. */
Scope scope_detect(Arena *arena, const Host *host, Str folder);

/* Gives a real path, and all below it, a role. */
void scope_add(Arena *arena, Scope *scope, Str path, Role role);

Role scope_role(const Scope *scope, Str path);

static inline bool scope_keeps(const Scope *scope, Str path)
{
    return scope_role(scope, path) <= ROLE_AGENTS_OWN;
}

static inline bool scope_is_cache(const Scope *scope, Str path)
{
    return scope_role(scope, path) == ROLE_CACHE;
}

/* Whether it keeps the path, or anything that may be below it. */
bool scope_keeps_within(const Scope *scope, Str path);

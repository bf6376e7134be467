/* Which way a project means, when it has a language and compose files too. */
#pragma once

#include "check/project/compose/compose.h"

typedef struct WayChoice {
    Way way;
    const char *reason;
} WayChoice;

/* In doubt it is native, since most compose files are a convenience or a means to deploy. */
WayChoice way_from_signs(const Reader *reader, const Compose *compose);

bool compose_has_role(const Compose *compose, ComposeRole role);

/* The systems without confinement. A run asks for no keeper once the probe has said no. */
#include "platform/confine.h"

#include <stdlib.h>

ConfineSupport confine_probe(Arena *arena)
{
    (void)arena;
    return (ConfineSupport){CONFINE_NONE, STR("only Linux has it")};
}

bool keeper_split(Foreground *foreground, Supervision supervision, Keeper **keeper, int *status,
                  Error *error)
{
    (void)foreground, (void)supervision, (void)keeper, (void)status, (void)error;
    abort();
}

bool keeper_run(Keeper *keeper, const ChildCommand *child, Overseer overseer, int *status,
                Error *error)
{
    (void)keeper, (void)child, (void)overseer, (void)status, (void)error;
    abort();
}

bool keeper_has_survivors(const Keeper *keeper)
{
    (void)keeper;
    abort();
}

void keeper_outlast(Keeper *keeper, int status)
{
    (void)keeper, (void)status;
    abort();
}

void keeper_stop(Keeper *keeper)
{
    (void)keeper;
    abort();
}

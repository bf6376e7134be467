#include "check/topics/compose.h"

ComposeFacts *compose_gather(const CheckContext *check)
{
    (void)check;
    return NULL;
}

void compose_judge(const CheckContext *check, const ComposeFacts *facts, FindingList *findings)
{
    (void)check, (void)facts, (void)findings;
}

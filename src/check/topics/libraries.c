#include "check/topics/libraries.h"

LibraryFacts *libraries_gather(const CheckContext *check, ToolchainFacts *toolchain)
{
    (void)check, (void)toolchain;
    return NULL;
}

void libraries_judge(const CheckContext *check, const LibraryFacts *facts, FindingList *findings)
{
    (void)check, (void)facts, (void)findings;
}

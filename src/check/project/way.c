#include "check/project/way.h"

void way_apply(const Reader *reader)
{
    (void)reader;
}

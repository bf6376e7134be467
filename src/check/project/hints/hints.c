#include "check/project/hints/hints.h"

void hints_read(const ProjectPart *root)
{
    (void)root;
}

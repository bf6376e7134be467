#include "platform/mark.h"

#include <errno.h>

uint64_t mark_ceiling(void)
{
    return 0;
}

bool mark_read(int process_id, uint64_t *mark)
{
    (void)process_id;
    *mark = 0;
    return true;
}

bool mark_take(uint64_t mark)
{
    (void)mark;
    errno = ENOSYS;
    return false;
}

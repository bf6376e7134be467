#include "guard/confine/custody.h"

#include "platform/path.h"

bool custody_forbids(const Custody *custody, const Attempt *attempt)
{
    return custody->stores.length && attempt->kind <= ATTEMPT_START &&
           path_is_within(custody->stores, attempt->file.real);
}

static const Intent intents[] = {
    [ATTEMPT_WRITE] = INTENT_WRITE,   [ATTEMPT_READ_WRITE] = INTENT_WRITE,
    [ATTEMPT_DELETE] = INTENT_REMOVE, [ATTEMPT_MOVE] = INTENT_MOVE,
    [ATTEMPT_SWAP] = INTENT_SWAP,     [ATTEMPT_LINK] = INTENT_LINK,
};

Str custody_keep(const Custody *custody, Arena *arena, const Attempt *attempt)
{
    if (!custody->keeping || attempt->kind == ATTEMPT_READ || attempt->kind > ATTEMPT_LINK)
        return STR_EMPTY;
    Intent intent = intents[attempt->kind];
    if (attempt->is_new)
        intent = INTENT_MAKE;
    else if (intent == INTENT_WRITE && !str_is_one_of(attempt->call, "open truncate"))
        intent = INTENT_TOUCH;
    return keeping_prepare(custody->keeping, arena, intent, attempt->file.real,
                           attempt->new_file.real);
}

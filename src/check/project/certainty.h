/* Whether something in a build holds, for readers that cannot always tell without running it. */
#pragma once

#include <stdbool.h>

typedef enum Certainty { SURELY_NOT, PERHAPS, SURELY } Certainty;

static inline Certainty certainty_if(bool holds)
{
    return holds ? SURELY : SURELY_NOT;
}

static inline Certainty certainty_not(Certainty certainty)
{
    return (Certainty)(SURELY - certainty);
}

static inline Certainty certainty_and(Certainty left, Certainty right)
{
    return left < right ? left : right;
}

static inline Certainty certainty_or(Certainty left, Certainty right)
{
    return left > right ? left : right;
}

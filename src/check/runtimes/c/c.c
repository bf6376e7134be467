#include "check/runtimes/ecosystem.h"

const Ecosystem c_ecosystem = {.type = "c"};

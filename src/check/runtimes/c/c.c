#include "check/runtimes/c/compiler.h"

const Ecosystem c_ecosystem = {.type = "c", .quirks = compiler_quirks};

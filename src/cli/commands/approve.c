#include "cli/output.h"

const Command approve_command = {.name = "approve"};

#include "cli/output.h"

const Command undo_command = {.name = "undo"};

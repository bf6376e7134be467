#include "check/runtimes/ecosystem.h"

const Ecosystem conda_ecosystem = {.type = "conda"};

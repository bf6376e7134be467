/* What the C in a package's files needs, as `go doc cmd/cgo` has it. */
#pragma once

#include "check/runtimes/go/module.h"

/* The libraries of its #cgo lines and includes, and a C++ compiler where it takes one. */
NeedList cgo_preamble_needs(const GoModule *module, const GoPackage *package);

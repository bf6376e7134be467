/* The browsers that Playwright, Puppeteer and Cypress keep outside node_modules. */
#pragma once

#include "check/topics/installation.h"

/* Adds those that the set's direct dependencies want, and that their caches lack. */
void node_find_absent_browsers(const CheckContext *check, Installation *installation);

/* Writing other people's text into a line of Markdown, so that it stays text. */
#pragma once

#include "base/buffer.h"

void markdown_add_prose(Buffer *out, Str raw);
void markdown_add_code(Buffer *out, Str raw);

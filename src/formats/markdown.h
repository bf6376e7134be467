/* Writing other people's text into Markdown, so that it stays text. */
#pragma once

#include "base/buffer.h"

void markdown_add_prose(Buffer *out, Str raw);
void markdown_add_code(Buffer *out, Str raw);

/* A fenced block of whole lines, which are left as they are. */
void markdown_add_block(Buffer *out, const char *language, Str lines);

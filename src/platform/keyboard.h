/* The terminal on standard input, if there is one. */
#pragma once

/* Drops what has been typed so far, so that it cannot answer a later question. */
void keyboard_forget(void);

/* What is known of particular programs: the short flags that take a secret although nothing in the
 * line says so, and the programs whose operands at most mention one. */
#pragma once

#include "base/str.h"

typedef enum FlagOperand {
    OPERAND_UNKNOWN,
    OPERAND_SECRET,
    OPERAND_LOGIN,   /* user:password, or only a user */
    OPERAND_COOKIES, /* name=value, or a file */
    OPERAND_HEADER,  /* Name: value */
    OPERAND_INPUT,   /* none: the secret comes on standard input */
} FlagOperand;

/* A bit for each short flag of the program that `word` may name. */
unsigned flags_of_program(Str word);

/* What `word` takes if it is a flag of one of `programs`, or a long one that means the same
 * everywhere. `glued` is the operand when it stands in the same word. */
FlagOperand flag_read(unsigned programs, Str word, Str *glued);

/* The offset from which a word is secret because of the flag in it or before it, or STR_NOT_FOUND.
 */
size_t flag_find_secret(unsigned programs, Str previous, Str word);

/* Whether a command's operands are names, patterns and messages. */
bool program_only_mentions(StrList words);

/* Whether it prints its operands. */
bool program_prints(Str word);

/* Without its folder and ".exe". */
Str program_base_name(Str word);

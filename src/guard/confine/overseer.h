/* Putting what the kernel's supervisor stops to a gate's judge. */
#pragma once

#include "guard/confine/custody.h"
#include "guard/gate/gate.h"

/* Of a setuid program, whose own message does not say why. */
#define NO_PRIVILEGES "%.*s gets no privileges, as no program does in a confined run"

typedef struct Oversight Oversight;

/* The gate must outlive it. */
Oversight *oversight_create(Arena *arena, Gate *gate, Custody custody);

Overseer oversight_overseer(Oversight *oversight);

/* Whether that overseer has already put the attempt in the log. */
bool oversight_has_recorded(const Attempt *attempt);

/* What there is to tell the user so far, beyond the gate's counts. */
typedef struct OversightReport {
    uint64_t allowed_reads; /* which the log leaves out */
    StrList denials;        /* a line for each rule and program */
} OversightReport;

/* Brings the log up to date too. */
OversightReport oversight_report(Arena *arena, Oversight *oversight);

/* Once the overseer is no longer called. */
void oversight_close(Oversight *oversight);

/* Getting one batch to a collector, with the retries that OTLP asks for. */
#pragma once

#include "guard/audit/export/reply.h"
#include "guard/audit/export/settings.h"
#include "guard/audit/reader.h"

typedef struct OtlpSender {
    /* The caller sets these and zeroes the rest. */
    const Host *host;
    OtlpSettings settings;
    bool never_gives_up;
    void (*on_notice)(Str message, const void *context);
    const void *notice_context;

    TlsContext *tls;
} OtlpSender;

/* Reads the certificates. It must be closed either way. */
bool otlp_sender_open(Arena *arena, OtlpSender *sender, Error *error);

/* The last reply. Its `problem` is all that there is to tell, and quotes no header. */
OtlpReply otlp_send(Arena *arena, const OtlpSender *sender, AuditEntryList entries);

void otlp_sender_close(OtlpSender *sender);

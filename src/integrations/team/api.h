/* What every call to a team's SentinelGate server has in common, for versions 1.0 to 2.0. */
#pragma once

#include "formats/value.h"
#include "guard/audit/secrets.h"
#include "guard/policy/action.h"
#include "net/fetch.h"

typedef enum ServerStatus {
    SERVER_OK = 200,
    SERVER_CREATED = 201,
    SERVER_NO_CONTENT = 204,
    SERVER_BAD_REQUEST = 400,
    SERVER_NOT_FOUND = 404,
    SERVER_TOO_MANY_REQUESTS = 429,
    SERVER_INTERNAL_ERROR = 500,
} ServerStatus;

typedef struct TeamServer {
    const Host *host;
    Url url;       /* its path is a prefix for every route, without a final slash */
    Str roots;     /* as for dialer_init */
    Str key;       /* empty until there is one */
    bool was_away; /* when the run started */
} TeamServer;

/* Checks an http or https address and reads `ca_files`. Nothing is sent. */
bool server_locate(Arena *arena, const Host *host, Str address, StrList ca_files,
                   TeamServer *server, Error *error);

Url server_route(Arena *arena, const TeamServer *server, Str route);

/* `body` is JSON, or empty. */
FetchRequest server_request(Arena *arena, const TeamServer *server, const char *method, Str route,
                            Str body, int timeout_ms);

/* What the questions about one line have in common, since it may come to thousands of them. */
typedef struct QuestionBasis {
    const Secrets *secrets;
    Str given_line;
    Str line; /* redacted, as are the arguments */
    const Value *arguments;
    /* With those of the line. Rules must see a file or host that is only a guess at one. */
    const Secrets *destination_secrets;
    const Secrets *word_secrets; /* with the guesses too */
} QuestionBasis;

/* `previous` is that of another action of the same request, or NULL. It is returned if it fits. */
const QuestionBasis *question_basis(Arena *arena, const Secrets *secrets, const Action *action,
                                    const QuestionBasis *previous);

/* One normalised action as the body of an evaluate call, without its secrets. `path` is the
 * spelling of the action's path to ask about. A server reuses its verdicts for ever, so `moment` is
 * sent along: a new value has the action judged anew. */
Str question_write(Arena *arena, const QuestionBasis *basis, const Action *action, Str path,
                   int64_t moment);

typedef struct ServerReply {
    FetchResult result;
    int status;        /* 0 unless a whole response came */
    const Value *json; /* NULL unless the body is JSON */
} ServerReply;

ServerReply server_reply_read(Arena *arena, const FetchResult *result);

/* One blocking call, with a deadline. */
ServerReply server_call(Arena *arena, const TeamServer *server, const char *method, Str route,
                        Str body);

/* Whether nothing answered, which is the one case for the fail mode. */
bool server_is_unreachable(const ServerReply *reply);

/* A bounded line of the server's own text without its address or key, fit for an agent to read. */
Str server_conceal(Arena *arena, const TeamServer *server, Str text);

/* What came instead of the wanted reply, concealed: "it answered 500: policy evaluation failed". */
Str server_complaint(Arena *arena, const TeamServer *server, const ServerReply *reply);

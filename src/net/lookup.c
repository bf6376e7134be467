#include "net/lookup.h"

#include "base/map.h"
#include "net/socket_address.h"
#include "platform/thread.h"

enum { CACHE_MS = 30000, TIMEOUT_MS = 30000, OPTIONAL_TIMEOUT_MS = 1000 };

static const Address loopback_v4 = {ADDRESS_SIZE_V4, {127, 0, 0, 1}};
static const Address loopback_v6 = {ADDRESS_SIZE_V6, {[ADDRESS_SIZE_V6 - 1] = 1}};

/* The system's resolver cannot be interrupted, and libuv's pool would make the process wait for it
 * at exit. So each query has a thread that can be left behind, and the last to let go frees it. */
typedef struct LookupJob {
    Arena arena; /* holds the job itself; the thread's until it has answered */
    const char *host;
    AddressList addresses;
    int status;
    uv_async_t answered;
    uv_timer_t timer;

    uv_mutex_t mutex;   /* guards the rest */
    HostLookup *lookup; /* NULL once abandoned */
    int holders;
} LookupJob;

static void add_address(Arena *arena, AddressList *addresses, Address address)
{
    static const uint8_t unspecified[ADDRESS_SIZE_V6] = {0};
    if (memcmp(address.bytes, unspecified, address.size) == 0)
        address = address.size == ADDRESS_SIZE_V4 ? loopback_v4 : loopback_v6;
    FOR_EACH (const Address, known, *addresses) {
        if (address_equal(known, &address))
            return;
    }
    LIST_PUSH(arena, addresses, address);
}

static AddressList copy_addresses(Arena *arena, AddressList addresses)
{
    AddressList copy = {0};
    FOR_EACH (const Address, address, addresses)
        LIST_PUSH(arena, &copy, *address);
    return copy;
}

static void let_go(LookupJob *job)
{
    uv_mutex_lock(&job->mutex);
    bool is_last = --job->holders == 0;
    uv_mutex_unlock(&job->mutex);
    if (!is_last)
        return;
    uv_mutex_destroy(&job->mutex);
    Arena arena = job->arena;
    arena_free(&arena);
}

static int query(LookupJob *job)
{
    uv_loop_t loop; /* libuv wants one even for a blocking call */
    int status = uv_loop_init(&loop);
    if (status < 0)
        return status;
    uv_getaddrinfo_t request;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    status = uv_getaddrinfo(&loop, &request, NULL, job->host, NULL, &hints);
    if (status == 0) {
        for (const struct addrinfo *found = request.addrinfo; found; found = found->ai_next) {
            Address address;
            if (socket_address_read(found->ai_addr, &address))
                add_address(&job->arena, &job->addresses, address);
        }
        uv_freeaddrinfo(request.addrinfo);
    }
    uv_loop_close(&loop);
    return status == 0 && job->addresses.count == 0 ? UV_EAI_NODATA : status;
}

static void run_job(void *context)
{
    LookupJob *job = context;
    job->status = query(job);
    uv_mutex_lock(&job->mutex);
    if (job->lookup)
        uv_async_send(&job->answered);
    uv_mutex_unlock(&job->mutex);
    let_go(job);
}

static void on_closed(uv_handle_t *handle)
{
    let_go(handle->data);
}

void lookup_cancel(HostLookup *lookup)
{
    LookupJob *job = lookup->job;
    if (!job)
        return;
    lookup->job = NULL;
    uv_mutex_lock(&job->mutex);
    job->lookup = NULL;
    uv_mutex_unlock(&job->mutex);
    uv_close((uv_handle_t *)&job->answered, on_closed);
    uv_close((uv_handle_t *)&job->timer, on_closed);
}

static ResolverSlot *slot_of(const HostLookup *lookup)
{
    return &lookup->resolver->slots[hash_text(lookup->host) % RESOLVER_SLOTS];
}

static void settle(HostLookup *lookup, AddressList addresses, int status)
{
    lookup->addresses = copy_addresses(lookup->arena, addresses);
    lookup->progress = addresses.count > 0 ? PROGRESS_DONE : PROGRESS_FAILED;
    lookup->failure = addresses.count > 0 ? NULL : uv_strerror(status);
    lookup->failure_code = socket_error_code(status);
}

static void conclude(HostLookup *lookup, AddressList addresses, int status)
{
    ResolverSlot *slot = slot_of(lookup);
    arena_reset(&slot->arena);
    slot->host = str_copy(&slot->arena, lookup->host);
    slot->addresses = copy_addresses(&slot->arena, addresses);
    slot->expiry_ms = uv_now(lookup->resolver->loop) + CACHE_MS;
    settle(lookup, addresses, status);
    lookup_cancel(lookup);
    lookup->waker.wake(lookup->waker.owner);
}

static void on_answered(uv_async_t *handle)
{
    LookupJob *job = handle->data;
    conclude(job->lookup, job->addresses, job->status);
}

static void on_timeout(uv_timer_t *handle)
{
    LookupJob *job = handle->data;
    conclude(job->lookup, (AddressList){0}, UV_ETIMEDOUT);
}

static void start_job(HostLookup *lookup)
{
    Arena arena = {0};
    LookupJob *job = ARENA_NEW(&arena, LookupJob);
    job->host = str_to_c(&arena, lookup->host);
    job->arena = arena;
    job->lookup = lookup;
    job->holders = 3; /* two handles and the thread */
    job->answered.data = job->timer.data = job;
    uv_mutex_init(&job->mutex);
    uv_async_init(lookup->resolver->loop, &job->answered, on_answered);
    uv_timer_init(lookup->resolver->loop, &job->timer);
    int usual_ms = lookup->is_optional ? OPTIONAL_TIMEOUT_MS : TIMEOUT_MS;
    uv_timer_start(&job->timer, on_timeout,
                   (uint64_t)(lookup->timeout_ms ? lookup->timeout_ms : usual_ms), 0);
    lookup->job = job;

    uv_thread_t thread;
    if (thread_start(&thread, run_job, job)) {
        thread_detach(thread);
        return;
    }
    job->holders--;
    lookup_cancel(lookup);
    settle(lookup, (AddressList){0}, UV_EAGAIN);
}

static bool is_in_domain(Str host, const char *domain)
{
    return str_take_suffix(&host, domain) && (host.length == 0 || str_ends_with(host, "."));
}

bool lookup_is_loopback(Str host)
{
    Address address;
    return address_parse(host, &address) ? address_is_loopback(&address)
                                         : is_in_domain(host, "localhost");
}

void lookup_start(HostLookup *lookup)
{
    const ResolverSlot *slot = slot_of(lookup);
    AddressList addresses = {0};
    Address address;
    if (address_parse(lookup->host, &address)) {
        add_address(lookup->arena, &addresses, address);
    } else if (is_in_domain(lookup->host, "localhost")) {
        add_address(lookup->arena, &addresses, loopback_v4);
        add_address(lookup->arena, &addresses, loopback_v6);
    } else if (!lookup->skips_cache && str_equal(slot->host, lookup->host) &&
               slot->expiry_ms > uv_now(lookup->resolver->loop) &&
               (slot->addresses.count > 0 || lookup->is_optional)) {
        addresses = slot->addresses;
    } else if (!is_in_domain(lookup->host, "invalid")) {
        lookup->progress = PROGRESS_PENDING;
        start_job(lookup);
        return;
    }
    settle(lookup, addresses, UV_EAI_NONAME);
}

void resolver_free(Resolver *resolver)
{
    for (size_t index = 0; index < RESOLVER_SLOTS; index++)
        arena_free(&resolver->slots[index].arena);
}

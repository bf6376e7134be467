#include "net/directory.h"

enum {
    NAME_LIMIT = 4096,
    ADDRESS_LIMIT = 32, /* for each name */
    REMEMBERED_MS = 10 * 60 * 1000,
    LOOKUP_TIMEOUT_MS = 3000,
};

typedef struct Sighting {
    Address address;
    uint64_t time_ms;
} Sighting;

typedef struct Listing {
    Directory *directory;
    Str name;
    Sighting sightings[ADDRESS_LIMIT];
    uint64_t answered_ms;
    bool was_answered;
    bool is_asking;
    Arena lookup_arena;
    HostLookup lookup;
} Listing;

void directory_init(Directory *directory, Resolver *resolver)
{
    *directory = (Directory){resolver};
    ring_init(&directory->waiting);
}

void directory_close(Directory *directory)
{
    for (size_t index = 0; index < directory->listings.count; index++) {
        lookup_cancel(&directory->listings.items[index]->lookup);
        arena_free(&directory->listings.items[index]->lookup_arena);
    }
    arena_free(&directory->arena);
    directory->listing_by_name = (Map){0};
    directory->listings.items = NULL;
    directory->listings.count = directory->listings.capacity = 0;
}

static uint64_t now_ms(const Listing *listing)
{
    return uv_now(listing->directory->resolver->loop);
}

/* That of the address, or else the oldest. */
static Sighting *sighting_for(Listing *listing, const Address *address)
{
    Sighting *oldest = listing->sightings;
    for (Sighting *next = oldest; next < listing->sightings + ADDRESS_LIMIT; next++) {
        if (address_equal(&next->address, address))
            return next;
        oldest = next->time_ms < oldest->time_ms ? next : oldest;
    }
    return oldest;
}

static bool has_address(Listing *listing, const Address *address)
{
    const Sighting *sighting = sighting_for(listing, address);
    return address_equal(&sighting->address, address) &&
           now_ms(listing) - sighting->time_ms < REMEMBERED_MS;
}

static bool is_recent(const Listing *listing, int age_ms)
{
    return listing->was_answered && now_ms(listing) - listing->answered_ms <= (uint64_t)age_ms;
}

static void take_answer(Listing *listing)
{
    listing->answered_ms = now_ms(listing);
    FOR_EACH (const Address, address, listing->lookup.addresses)
        *sighting_for(listing, address) = (Sighting){*address, listing->answered_ms};
    arena_free(&listing->lookup_arena);
    listing->was_answered = true;
    listing->is_asking = false;
    listing->directory->open_lookups--;
}

/* Whoever is woken may leave the ring, or join it again at its start. */
static void on_answer(void *owner)
{
    Listing *listing = owner;
    Ring *waiting = &listing->directory->waiting;
    take_answer(listing);
    for (Ring *link = waiting->next; link != waiting;) {
        const Waker *waker = link->owner;
        link = link->next;
        waker->wake(waker->owner);
    }
}

static void ask(Listing *listing)
{
    listing->is_asking = true;
    listing->directory->open_lookups++;
    listing->lookup = (HostLookup){listing->directory->resolver, &listing->lookup_arena,
                                   {on_answer, listing},         listing->name,
                                   .skips_cache = true,          .timeout_ms = LOOKUP_TIMEOUT_MS};
    lookup_start(&listing->lookup);
    if (listing->lookup.progress != PROGRESS_PENDING)
        take_answer(listing);
}

static Listing *add_listing(Directory *directory, Str name)
{
    if (directory->listings.count >= NAME_LIMIT && directory->open_lookups > 0)
        return NULL;
    if (directory->listings.count >= NAME_LIMIT)
        directory_close(directory);
    Arena *arena = &directory->arena;
    Listing *listing = ARENA_NEW(arena, Listing);
    listing->directory = directory;
    listing->name = str_copy(arena, name);
    *map_slot(arena, &directory->listing_by_name, listing->name) = listing;
    LIST_PUSH(arena, &directory->listings, listing);
    return listing;
}

Progress directory_check(Directory *directory, Str name, const Address *address, int age_ms)
{
    Listing *listing = map_get(&directory->listing_by_name, name);
    if (!listing)
        listing = add_listing(directory, name);
    if (!listing)
        return PROGRESS_PENDING;
    if (!has_address(listing, address) && !listing->is_asking && !is_recent(listing, age_ms))
        ask(listing);
    if (has_address(listing, address))
        return PROGRESS_DONE;
    return listing->is_asking ? PROGRESS_PENDING : PROGRESS_FAILED;
}

bool directory_rules_out(Directory *directory, Str name, const Address *address, int age_ms)
{
    Listing *listing = map_get(&directory->listing_by_name, name);
    return listing && is_recent(listing, age_ms) && !has_address(listing, address);
}

/* A line's end stands for the NUL that ends a record, to keep the seeds readable. */
#include "fuzz/target.h"
#include "guard/undo/differences.h"
#include "guard/undo/plan.h"

static void fuzz_one(Arena *arena, Str input)
{
    Str text = str_replace(arena, input, "\n", (Str){"", 1});
    Store store = {.inventory = inventory_new(arena)};
    size_t length;
    if (!inventory_parse(&store.inventory, text, &length, NULL))
        return;
    REQUIRE(str_find_char(str_skip(text, length), '\0') == STR_NOT_FOUND);

    /* Both ends of a move are chosen, or neither. Choosing looks at no file. */
    UndoPlan plan = undo_plan_choose(arena, &store, (UndoRequest){0});
    FOR_EACH (const Step, step, plan.steps) {
        const Name *name = step->name;
        ChangeList changes = {0};
        differences_add_changes(arena, name, &changes);
        REQUIRE(!changes.count || name->is_agents_own || step->is_chosen);
        REQUIRE(!name->moved_to || name->moved_to->moved_from == name);
        REQUIRE(!name->moved_to ||
                undo_plan_step(&plan, name->moved_to)->is_chosen == step->is_chosen);
    }
}

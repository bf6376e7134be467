/* Every input is read as each language in turn. */
#include "base/ascii.h"
#include "check/scan/code/lexer.h"
#include "check/scan/evidence.h"
#include "check/scan/variables/reads.h"
#include "fuzz/target.h"

static void require_tree(const Token *file)
{
    for (const Token *token = file + 1; token < file + file->to_partner; token++) {
        const Token *parent = token + token->to_parent;
        const Token *partner = token + token->to_partner;
        REQUIRE(parent->kind == TOKEN_OPEN && parent < token);
        REQUIRE(token < parent + parent->to_partner);
        REQUIRE(partner + partner->to_partner == token);
    }
}

static void require_reads(Arena *arena, const SourceText *source)
{
    Map listed = {0};
    *map_slot(arena, &listed, STR("KEY")) = &listed;
    VariableReadList reads = variable_reads_examine(arena, source, (ReadingPlace){&listed, true});
    FOR_EACH (const VariableRead, read, reads) {
        Str rest = read->name;
        REQUIRE(str_take_while(&rest, ascii_is_identifier).length && !rest.length);
        REQUIRE(read->line >= 1 && read->line <= str_line_at(source->text, source->text.length));
    }
}

static void fuzz_one(Arena *arena, Str input)
{
    for (Language language = LANGUAGE_PYTHON; language < LANGUAGE_COUNT; language++) {
        SourceText source = {input, language, OS_LINUX, STR("pypandoc")};
        bool is_prose = language == LANGUAGE_PROSE;
        if (!is_prose)
            require_tree(language == LANGUAGE_SHELL ? lex_shell(arena, input)
                                                    : lex_code(arena, language, input));
        require_reads(arena, &source);
        EvidenceList found =
            is_prose ? prose_examine(arena, &source) : code_examine(arena, &source);
        FOR_EACH (const Evidence, evidence, found) {
            REQUIRE(evidence->strength != STRENGTH_NONE);
            REQUIRE(evidence->source.line >= 1);
            REQUIRE(evidence->source.line <= str_line_at(input, input.length));
            REQUIRE(evidence->program.length && evidence->program.data[0] != '-');
            for (size_t i = 0; i < evidence->program.length; i++)
                REQUIRE(evidence->program.data[i] > ' ' &&
                        !strchr("/$`;'\"", evidence->program.data[i]));
        }
    }
}

#include "formats/git_patch.h"

#include "base/utf8.h"
#include "formats/deflate.h"
#include "formats/diff.h"

#include <openssl/sha.h>

enum { SHORT_DIGEST_BYTES = 4, BYTES_IN_A_LINE = 52 };

Str git_blob_digest(Arena *arena, Str contents)
{
    Str head = str_format(arena, "blob %zu", contents.length);
    Str blob = str_concat(arena, (Str){head.data, head.length + 1}, contents);
    unsigned char *digest = ARENA_ARRAY(arena, unsigned char, SHA_DIGEST_LENGTH);
    SHA1((const unsigned char *)blob.data, blob.length, digest);
    return (Str){(const char *)digest, SHA_DIGEST_LENGTH};
}

/* Git leaves a name with spaces bare, which GNU patch cannot always read. */
static void add_name(Buffer *out, const char *lead, const char *prefix, Str path)
{
    bool is_printable = str_equal(utf8_printable(out->arena, path), path);
    bool is_bare = is_printable && !str_contains(path, " ") && !str_contains_any(path, "\" \\");
    buffer_format(out, "%s%s%s", lead, is_bare ? "" : "\"", prefix);
    for (size_t i = 0; i < path.length; i++) {
        uint8_t byte = (uint8_t)path.data[i];
        if (byte == '"' || byte == '\\')
            buffer_add_char(out, '\\');
        if (!is_printable && (byte < ' ' || byte > '~'))
            buffer_format(out, "\\%03o", byte);
        else
            buffer_add_char(out, (char)byte);
    }
    buffer_add_c(out, is_bare ? "" : "\"");
}

static void add_side(Buffer *out, const char *lead, const char *prefix, GitFile file)
{
    add_name(out, lead, file.mode ? prefix : "", file.mode ? file.path : STR("/dev/null"));
    buffer_add_char(out, '\n');
}

static void add_digest(Buffer *out, const char *lead, GitFile file, PatchForm form)
{
    Str digest = file.mode ? git_blob_digest(out->arena, file.contents) : STR_EMPTY;
    buffer_add_c(out, lead);
    for (size_t i = 0; i < (form == PATCH_BINARY ? SHA_DIGEST_LENGTH : SHORT_DIGEST_BYTES); i++)
        buffer_format(out, "%02x", (uint8_t)str_at(digest, i));
}

/* Each line is a letter for its length, and then base 85 with the digits of RFC 1924. */
static void add_literal(Buffer *out, Str bytes)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                 "!#$%&()*+-;<=>?@^_`{|}~";
    enum { BASE = sizeof digits - 1, LAST_NUMERAL = 9 };
    buffer_format(out, "literal %zu\n", bytes.length);
    for (Str rest = zlib_store(out->arena, bytes); rest.length;
         rest = str_skip(rest, BYTES_IN_A_LINE)) {
        Str line = str_slice(rest, 0, BYTES_IN_A_LINE);
        buffer_add_char(out, digits[LAST_NUMERAL + line.length]);
        for (size_t at = 0; at < line.length; at += 4) {
            uint32_t number = 0;
            for (size_t i = 0; i < 4; i++)
                number = number << 8 | (uint8_t)str_at(line, at + i);
            for (uint32_t unit = BASE * BASE * BASE * BASE; unit; unit /= BASE)
                buffer_add_char(out, digits[number / unit % BASE]);
        }
        buffer_add_char(out, '\n');
    }
    buffer_add_char(out, '\n');
}

static void add_contents(Buffer *out, GitFile before, GitFile after, PatchForm form)
{
    add_digest(out, "index ", before, form);
    add_digest(out, "..", after, form);
    if (before.mode == after.mode)
        buffer_format(out, " %o", after.mode);
    buffer_add_char(out, '\n');
    if (form == PATCH_BINARY) {
        buffer_add_c(out, "GIT binary patch\n");
        add_literal(out, after.contents);
        add_literal(out, before.contents);
    } else if (before.contents.length || after.contents.length) {
        add_side(out, "--- ", "a/", before);
        add_side(out, "+++ ", "b/", after);
        diff_add_hunks(out, out->arena, before.contents, after.contents);
    }
}

void git_patch_add(Buffer *out, GitFile before, GitFile after, PatchForm form)
{
    bool is_edited = !before.mode != !after.mode || !str_equal(before.contents, after.contents);
    bool is_renamed = !str_equal(before.path, after.path);
    if (!is_edited && !is_renamed && before.mode == after.mode)
        return;
    add_name(out, "diff --git ", "a/", before.path);
    add_name(out, " ", "b/", after.path);
    buffer_add_char(out, '\n');
    if (!before.mode)
        buffer_format(out, "new file mode %o\n", after.mode);
    else if (!after.mode)
        buffer_format(out, "deleted file mode %o\n", before.mode);
    else if (before.mode != after.mode)
        buffer_format(out, "old mode %o\nnew mode %o\n", before.mode, after.mode);
    if (is_renamed) {
        add_side(out, "rename from ", "", before);
        add_side(out, "rename to ", "", after);
    }
    if (is_edited)
        add_contents(out, before, after, form);
}

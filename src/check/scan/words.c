#include "check/scan/words.h"

#include "base/ascii.h"

bool name_next_word(Str *rest, Str *word)
{
    str_take_until(rest, ascii_is_alphanumeric);
    size_t length = 1;
    while (ascii_is_alphanumeric(str_at(*rest, length)) &&
           !(ascii_is_upper(rest->data[length]) && ascii_is_lower(rest->data[length - 1])))
        length++;
    *word = str_slice(*rest, 0, length);
    *rest = str_skip(*rest, length);
    return word->length > 0;
}

bool name_has_word(Str name, const char *words)
{
    for (Str word; name_next_word(&name, &word);)
        if (str_is_one_of_any_case(word, words))
            return true;
    return false;
}

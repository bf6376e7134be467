#include "check/runtimes/c/make/make.h"

#include "base/ascii.h"
#include "base/buffer.h"

static Str sources_of(Make *make, Str product)
{
    Buffer name = {.arena = make->arena};
    for (size_t i = 0; i < product.length; i++)
        buffer_add_char(&name,
                        (char)(ascii_is_alphanumeric(product.data[i]) ? product.data[i] : '_'));
    buffer_add_c(&name, "_SOURCES");
    return make_variable(make, buffer_text(&name));
}

void make_read_automake(Make *make)
{
    Build *build = make->build;
    Str products = make_expand(make, STR("$(bin_PROGRAMS) $(sbin_PROGRAMS) $(lib_LTLIBRARIES) "
                                         "$(lib_LIBRARIES) $(noinst_LTLIBRARIES) "
                                         "$(noinst_LIBRARIES)"));
    for (Str product; str_next_word(&products, &product) && build_step(build);)
        for (Str rest = sources_of(make, product), source;
             str_next_word(&rest, &source) && build_step(build);)
            build_compile(build, make->folder, source);
    Source at = {make->files.items[0], 0};
    for (Str rest = make_variable(make, STR("SUBDIRS")), folder; str_next_word(&rest, &folder);) {
        build->at = at;
        build_use_path(build, make->folder, str_concat(make->arena, folder, STR("/Makefile")));
        make_follow(make, build_path(build, make->folder, folder), STR_EMPTY, STR_EMPTY);
    }
}

/* The libFuzzer entry point. Its input is a command line of null-terminated arguments. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/string_match.h"
#include "harness/cli/options.h"

// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void fuzz_string_functions(const char *argument, const char *other) {
    StringBuffer sanitized = {0};
    append_sanitized(&sanitized, argument, NULL);
    for (size_t i = 0; i < sanitized.length; i++) {
        if ((unsigned char)sanitized.data[i] < ' ' && sanitized.data[i] != '\t') {
            abort();
        }
    }
    append_shell_word(&sanitized, argument);
    free_string(&sanitized);
    if (!matches_pattern(argument, argument) || !contains_ignoring_case(argument, argument)) {
        abort();
    }
    (void)matches_pattern(argument, other);
    add_match_candidate(&(ClosestMatch){.typed = argument}, other);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const CliSyntax syntaxes[] = {
        {.letters = {'d', 'f', 'g', 'r', 'e', 'l', 's', 'z', 'b', 'v', 'a'},
         .wimpy_factor = 32,
         .numbered_tests = true},
        {.letters = {.denorms_are_zero = 'z'}, .wimpy_factor = 1, .has_seed_letter = true}};
    char *text = memcpy(allocate_zeroed(size + 1, 1), bytes, size);
    char *argv[64] = {"test"};
    int argc = 1;
    for (char *argument = text; argument < text + size && argc < (int)COUNT_OF(argv);
         argument += strlen(argument) + 1) {
        fuzz_string_functions(argument, argv[argc - 1]);
        argv[argc++] = argument;
    }
    for (size_t i = 0; i < COUNT_OF(syntaxes); i++) {
        Options options;
        StringBuffer error = {0};
        const bool ok = parse_options(&options, &syntaxes[i], argc, argv, &error);
        if (ok == (error.length > 0) ||
            (ok && (!options.selection.widths ||
                    options.selection.tiles.first > options.selection.tiles.last))) {
            abort();
        }
        free_string(&error);
        free_options(&options);
    }
    free(text);
    return 0;
}

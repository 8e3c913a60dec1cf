/* libFuzzer's entry, for the parser that PORTMARK_FUZZ names. */
#include <stdint.h>
#include <stdio.h>

#include "tests/fuzz/parsers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    const Parser *parser = parsers;
    while (parser->name && g_strcmp0(parser->name, g_getenv("PORTMARK_FUZZ")) != 0)
        parser++;
    if (!parser->name)
        g_error("PORTMARK_FUZZ names no parser");
    parser_accepts(parser, data, bytes);
    /* libFuzzer's own limit counts the time that other programs take too. */
    const char *seconds = g_getenv("PORTMARK_FUZZ_SECONDS");
    static size_t inputs;
    if (++inputs % 16 == 0 && seconds &&
        (double)clock() / CLOCKS_PER_SEC > g_ascii_strtod(seconds, NULL)) {
        fprintf(stderr, "%zu inputs in %s s\n", inputs, seconds);
        _Exit(0);
    }
    return 0;
}

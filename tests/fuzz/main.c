/* libFuzzer's entry, for the parser that PORTMARK_FUZZ names. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>

#include "tests/fuzz/parsers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* GLib stops at a warning with a signal for which libFuzzer would not save the input. */
static void on_trap(int signal G_GNUC_UNUSED) {
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    (void)signal(SIGTRAP, on_trap);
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

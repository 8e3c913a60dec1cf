#include "workloads/spmv/market/text.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/module.h"
#include "workloads/spmv/market/unpack.h"

struct SpmvText {
    int file;
    const SpmvUnpacker *unpacker;
    SpmvArchive *archive;
    GString *pending; /* read, and not yet given out */
};

SpmvText *spmv_text_open(const char *path, GError **error) {
    g_autoptr(SpmvText) text = g_new0(SpmvText, 1);
    text->pending = g_string_new(NULL);
    text->file = open(path, O_RDONLY | O_CLOEXEC);
    char first = '%';
    if (text->file < 0 || pread(text->file, &first, 1, 0) < 0) {
        (void)pm_fail(error, PM_ERROR_USAGE, "%s", g_strerror(errno));
        return NULL;
    }
    if (first == '%')
        return g_steal_pointer(&text);
    text->unpacker = pm_module_symbol("unpack", "pm_unpacker", error);
    text->archive = text->unpacker ? text->unpacker->open(path, error) : NULL;
    return text->archive ? g_steal_pointer(&text) : NULL;
}

void spmv_text_close(SpmvText *text) {
    if (text->archive)
        text->unpacker->close(text->archive);
    if (text->file >= 0)
        close(text->file);
    g_string_free(text->pending, TRUE);
    g_free(text);
}

static ssize_t read_some(SpmvText *text, char *to, size_t bytes, GError **error) {
    if (text->archive)
        return text->unpacker->read(text->archive, to, bytes, error);
    const ssize_t count = read(text->file, to, bytes);
    if (count < 0)
        (void)pm_fail(error, PM_ERROR_USAGE, "%s", g_strerror(errno));
    return count;
}

/* A carriage return at the very end may be the first half of a line end. */
static size_t whole_lines(const char *block, size_t bytes) {
    bytes -= block[bytes - 1] == '\r';
    while (bytes > 0 && !spmv_ends_line(block[bytes - 1]))
        bytes--;
    return bytes;
}

bool spmv_text_read(SpmvText *text, char *block, const char **end, GError **error) {
    size_t bytes = text->pending->len;
    memcpy(block, text->pending->str, bytes);
    g_string_truncate(text->pending, 0);
    for (ssize_t count = 1; count > 0 && bytes < SPMV_BLOCK_BYTES; bytes += (size_t)count) {
        count = read_some(text, block + bytes, SPMV_BLOCK_BYTES - bytes, error);
        if (count < 0)
            return false;
    }
    if (bytes == SPMV_BLOCK_BYTES) {
        bytes = whole_lines(block, bytes);
        if (bytes == 0)
            return pm_fail(error, PM_ERROR_USAGE, "a line is longer than the limit of 1 MiB");
        g_string_append_len(text->pending, block + bytes, (gssize)(SPMV_BLOCK_BYTES - bytes));
    } else if (bytes > 0 && !spmv_ends_line(block[bytes - 1])) {
        block[bytes++] = '\n';
    }
    memset(block + bytes, 0, sizeof(uint64_t));
    *end = block + bytes;
    return true;
}

void spmv_text_unread(SpmvText *text, const char *from, const char *end) {
    g_string_prepend_len(text->pending, from, end - from);
}

char *spmv_quote_line(const char *line) {
    enum { SHOWN = 60 };
    g_autofree char *start = g_strndup(line, (size_t)MIN(spmv_line_end(line) - line, SHOWN));
    return g_strescape(start, "\t\"");
}

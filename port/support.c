#include "port/support.h"

#include <setjmp.h>

enum { BLOCK_BYTES = 1 << 20, MAX_BLOCKS = 1024, ALIGNMENT = 16 };

static struct {
    jmp_buf end;
    char *reason;
    int line;
    GPtrArray *blocks, *kept, *texts, *maps;
    char *unused;
    size_t unused_bytes;
} current;

static void free_text(void *text) {
    g_string_free(text, true);
}

char *attempt(void (*work)(void *), void *data, int *line) {
    current.reason = NULL;
    current.unused_bytes = 0;
    current.blocks = g_ptr_array_new_with_free_func(g_free);
    current.kept = g_ptr_array_new_with_free_func(g_free);
    current.texts = g_ptr_array_new_with_free_func(free_text);
    current.maps = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    if (setjmp(current.end) == 0)
        work(data);
    g_ptr_array_unref(current.maps);
    g_ptr_array_unref(current.texts);
    g_ptr_array_unref(current.kept);
    g_ptr_array_unref(current.blocks);
    *line = current.line;
    return current.reason;
}

void refuse(int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    current.reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    current.line = line;
    longjmp(current.end, 1);
}

void *allocate(size_t bytes) {
    bytes = (bytes / ALIGNMENT + 1) * ALIGNMENT;
    if (bytes > current.unused_bytes) {
        if (current.blocks->len == MAX_BLOCKS)
            refuse(0, "the routine is too large: its analysis takes more than 1 GiB");
        current.unused_bytes = MAX(bytes, BLOCK_BYTES);
        current.unused = g_malloc0(current.unused_bytes);
        g_ptr_array_add(current.blocks, current.unused);
    }
    current.unused_bytes -= bytes;
    return current.unused + current.unused_bytes;
}

char *keep(char *owned) {
    g_ptr_array_add(current.kept, owned);
    return owned;
}

const char *format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return text;
}

GString *text_new(void) {
    GString *text = g_string_new("");
    g_ptr_array_add(current.texts, text);
    return text;
}

Map *map_with(GHashFunc hash, GEqualFunc equal) {
    Map *map = g_hash_table_new(hash, equal);
    g_ptr_array_add(current.maps, map);
    return map;
}

List *list_new(void) {
    static void *nothing[1];
    return NEW(List, .items = nothing);
}

List *list_of(const void *item) {
    List *list = list_new();
    list_add(list, item);
    return list;
}

List *list_slice(const List *list, size_t begin, size_t end) {
    List *slice = list_new();
    for (size_t i = begin; i < end; i++)
        list_add(slice, list->items[i]);
    return slice;
}

void list_add(List *list, const void *item) {
    if (list->count == list->room) {
        list->room = 2 * list->room + 2;
        list->items = memcpy(allocate((list->room + 1) * sizeof(void *)), list->items,
                             list->count * sizeof(void *));
    }
    list->items[list->count++] = (void *)item;
}

void list_extend(List *list, const List *more) {
    FOR_ALL (void, item, more)
        list_add(list, item);
}

bool list_has(const List *list, const void *item) {
    FOR_ALL (void, other, list)
        if (other == item)
            return true;
    return false;
}

void *list_last(const List *list) {
    return list->count ? list->items[list->count - 1] : NULL;
}

List *list_at(Map *map, const void *key) {
    List *list = map_get(map, key);
    if (!list)
        map_put(map, key, list = list_new());
    return list;
}

const char *list_join(const List *texts, const char *between) {
    return keep(g_strjoinv(between, (char **)texts->items));
}

bool is_among(const char *word, const char *words) {
    const size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

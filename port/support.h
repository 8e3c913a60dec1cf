/* What every part of the translator shares: its limits, memory that lasts for one translation, and
 * the refusal that ends it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum {
    MAX_SOURCE_BYTES = 4 << 20,
    MAX_STATEMENT_TOKENS = 10000,
    MAX_NESTING = 100,      /* of brackets, and of constructs and calls together */
    MAX_STATEMENTS = 50000, /* in the file; and after inlining, with each loop of array syntax */
    MAX_RANK = 7,
};

/* Runs `work`, then frees all that it took from here. Gives NULL, or the reason of a refusal, which
 * the caller frees; *line is then its line, or 0. */
char *attempt(void (*work)(void *), void *data, int *line);

/* Ends the attempt. Nothing that needs freeing may be on the stack. */
_Noreturn void refuse(int line, const char *format, ...) G_GNUC_PRINTF(2, 3);

void *allocate(size_t bytes); /* zeroed */
#define NEW(Type, ...) ((Type *)memcpy(allocate(sizeof(Type)), &(Type){__VA_ARGS__}, sizeof(Type)))

/* Takes over what g_malloc gave. */
char *keep(char *owned);
const char *format(const char *format, ...) G_GNUC_PRINTF(1, 2);
GString *text_new(void);

typedef GHashTable Map;
Map *map_with(GHashFunc hash, GEqualFunc equal);
#define map_of_names() map_with(g_str_hash, g_str_equal)
#define map_of_pointers() map_with(NULL, NULL)
#define map_get g_hash_table_lookup
#define map_has g_hash_table_contains
#define map_put(map, key, value) g_hash_table_insert(map, (void *)(key), (void *)(value))

/* Pointers, none of them NULL. */
typedef struct {
    void **items; /* NULL-terminated */
    size_t count, room;
} List;

List *list_new(void);
List *list_of(const void *item);
List *list_slice(const List *list, size_t begin, size_t end);
#define list_copy(list) list_slice(list, 0, (list)->count)
void list_add(List *list, const void *item);
void list_extend(List *list, const List *more);
bool list_has(const List *list, const void *item);
void *list_last(const List *list); /* NULL if it is empty */
/* The list under `key`, which starts empty. */
List *list_at(Map *map, const void *key);
const char *list_join(const List *texts, const char *between);

#define FOR_ALL(Type, item, list)                                                                  \
    for (Type **item##_at = (Type **)(list)->items, *item; (item = *item##_at); item##_at++)

static inline bool same(const char *a, const char *b) {
    return g_strcmp0(a, b) == 0;
}

/* Whether `word` is among `words`, which have a space between them. */
bool is_among(const char *word, const char *words);

#include "results/compare/side.h"

#include "core/embedded.h"

typedef struct {
    PmStore *store;
    PmSide *side;
    GHashTable *by_identity;
    PmQuery *members;
    PmRoundReader *rounds;
    const char *last_run;
} Loader;

static const char *keep(const Loader *loader, PmQuery *row, const char *column) {
    const char *text = pm_row_text(row, column);
    return text ? g_string_chunk_insert_const(loader->side->texts, text) : NULL;
}

/* Most cases share theirs, so each object is read once. */
static PmValues *facts_of(const Loader *loader, PmQuery *row, PmFactKind kind) {
    static const char *const columns[PM_FACT_KINDS] = {"environment", "device_facts", "asked",
                                                       "settings", "conditions"};
    const char *json = keep(loader, row, columns[kind]);
    PmValues *facts = g_hash_table_lookup(loader->side->facts, json);
    if (facts)
        return facts;
    facts = pm_values_new();
    g_hash_table_insert(loader->side->facts, (gpointer)json, facts);
    pm_sql_rebind(loader->store, loader->members, "t", json);
    while (pm_sql_next(loader->store, loader->members))
        pm_values_set_text(facts, pm_row_text(loader->members, "key"),
                           pm_row_text(loader->members, "value"));
    return facts;
}

/* A run names only the peers that it used, and clocks move by themselves. */
static bool forbids_pooling(const char *key, const char *one, const char *other) {
    if (g_str_has_suffix(key, "_mhz") || (g_str_has_prefix(key, "peer_") && !(one && other)))
        return false;
    return g_strcmp0(one, other) != 0;
}

static void note_conflict(PmPooled *pooled, PmValues *one, PmValues *other) {
    for (GTreeNode *node = g_tree_node_first(one); node; node = g_tree_node_next(node)) {
        const char *key = g_tree_node_key(node);
        const char *const found[] = {key, pm_values_text(one, key), pm_values_text(other, key)};
        if (!pooled->conflict[0] && forbids_pooling(found[0], found[1], found[2]))
            memcpy(pooled->conflict, found, sizeof found);
    }
}

/* A case that was not ok has no knobs or conditions to compare. */
static void add_facts(const Loader *loader, PmQuery *row, PmPooled *pooled, bool both_ok) {
    for (PmFactKind kind = 0; kind < PM_FACT_KINDS; kind++) {
        PmValues *facts = facts_of(loader, row, kind);
        PmValues *before = pooled->facts[kind];
        pooled->facts[kind] = facts;
        if (!before || before == facts || (kind >= PM_FACTS_SETTINGS && !both_ok))
            continue;
        note_conflict(pooled, before, facts);
        note_conflict(pooled, facts, before);
    }
}

static PmPooled *pool_for(const Loader *loader, PmQuery *row) {
    char *identity = g_strdup(pm_row_text(row, "identity"));
    PmPooled *pooled = g_hash_table_lookup(loader->by_identity, identity);
    if (!pooled) {
        pooled = g_new(PmPooled, 1);
        *pooled = (PmPooled){.problem = keep(loader, row, "problem"),
                             .is_real = pm_row_integer(row, "is_real") != 0,
                             .workload = keep(loader, row, "workload"),
                             .params = keep(loader, row, "params"),
                             .problem_name = keep(loader, row, "problem_name"),
                             .variant = keep(loader, row, "variant"),
                             .device = keep(loader, row, "device"),
                             .part = keep(loader, row, "part"),
                             .status = "ok",
                             .rounds = g_array_new(FALSE, FALSE, sizeof(PmRound))};
        g_ptr_array_add(loader->side->cases, pooled);
    }
    g_hash_table_insert(loader->by_identity, identity, pooled);
    return pooled;
}

static void add_case(Loader *loader, PmQuery *row) {
    PmPooled *pooled = pool_for(loader, row);
    pooled->run = keep(loader, row, "run");
    pooled->position = (size_t)pm_row_integer(row, "position");
    pooled->settings = keep(loader, row, "settings");
    pooled->is_added = pm_row_integer(row, "is_added");
    pooled->bytes = pm_row_real(row, "bytes");
    loader->side->runs += pooled->run != loader->last_run;
    loader->last_run = pooled->run;
    if (g_str_equal(pooled->status, "ok")) {
        pooled->status = keep(loader, row, "status");
        pooled->reason = keep(loader, row, "reason");
    }
    if (pm_row_text(row, "energy_scope"))
        pooled->energy_scope = keep(loader, row, "energy_scope");
    const bool is_ok = g_str_equal(pooled->status, "ok");
    add_facts(loader, row, pooled, is_ok);
    if (is_ok)
        pm_read_rounds(loader->rounds, pooled->run, pooled->position, pooled->rounds);
    else
        g_array_set_size(pooled->rounds, 0);
}

static void free_pooled(void *pooled) {
    g_array_unref(((PmPooled *)pooled)->rounds);
    g_clear_pointer(&((PmPooled *)pooled)->repeats, g_array_unref);
    g_free(pooled);
}

PmSide *pm_side_load(PmStore *store, const char *runs, GError **error) {
    g_autoptr(PmSubset) subset = pm_select(store, runs, error);
    if (!subset)
        return NULL;
    g_autoptr(PmSide) side = g_new(PmSide, 1);
    *side =
        (PmSide){.name = g_strdup(subset->text),
                 .names_variant = subset->names_variant,
                 .cases = g_ptr_array_new_with_free_func(free_pooled),
                 .texts = g_string_chunk_new(4096),
                 .facts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_tree_unref)};
    g_autoptr(GHashTable) by_identity =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(PmQuery) members = pm_sql_query(
        store,
        "SELECT key, iif(type IN ('true', 'false'), type, value) AS value FROM json_each(?)"
        " WHERE typeof(key) = 'text'",
        "");
    g_autoptr(PmRoundReader) rounds = pm_round_reader_new(store);
    g_autofree char *sql = g_strdup_printf("%s WHERE %s ORDER BY started_at, run, position",
                                           pm_embedded("results/compare/side.sql"), subset->cases);
    g_autoptr(PmQuery) row = pm_sql_query(store, sql, "");
    Loader loader = {store, side, by_identity, members, rounds, NULL};
    while (pm_sql_next(store, row))
        add_case(&loader, row);
    return pm_sql_check(store, error) ? g_steal_pointer(&side) : NULL;
}

void pm_side_free(PmSide *side) {
    g_free(side->name);
    g_ptr_array_unref(side->cases);
    g_hash_table_unref(side->facts);
    g_string_chunk_free(side->texts);
    g_free(side);
}

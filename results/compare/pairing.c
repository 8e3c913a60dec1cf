#include "results/compare/pairing.h"

/* Cases of A and of B that nothing has told apart yet. */
typedef struct {
    GPtrArray *cases[2];
} Group;

typedef struct {
    PmFactKind kind;
    const char *key;
} Trait;

typedef struct {
    PmSide *const *sides;
    GArray *pairs;
} Pairing;

static const PmPooled *member(const Group *group, size_t side, guint index) {
    return group->cases[side]->pdata[index];
}

static const char *trait_of(const PmPooled *pooled, Trait trait) {
    const char *value = pm_values_text(pooled->facts[trait.kind], trait.key);
    return value ? value : "";
}

static void free_group(void *data) {
    Group *group = data;
    g_ptr_array_unref(group->cases[0]);
    g_ptr_array_unref(group->cases[1]);
    g_free(group);
}

/* Groups by a text, in the order in which they first appear. */
typedef struct {
    GPtrArray *groups;
    GHashTable *by_text;
} Partition;

static Partition partition_new(void) {
    return (Partition){g_ptr_array_new_with_free_func(free_group),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void partition_clear(Partition *partition) {
    g_ptr_array_unref(partition->groups);
    g_hash_table_unref(partition->by_text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Partition, partition_clear)

static void partition_add(Partition *partition, const char *text, size_t side,
                          const PmPooled *pooled) {
    Group *group = g_hash_table_lookup(partition->by_text, text);
    if (!group) {
        group = g_new(Group, 1);
        *group = (Group){{g_ptr_array_new(), g_ptr_array_new()}};
        g_ptr_array_add(partition->groups, group);
        g_hash_table_insert(partition->by_text, g_strdup(text), group);
    }
    g_ptr_array_add(group->cases[side], (gpointer)pooled);
}

static Partition split(const Group *group, Trait trait) {
    Partition partition = partition_new();
    for (size_t side = 0; side < 2; side++)
        for (guint i = 0; i < group->cases[side]->len; i++)
            partition_add(&partition, trait_of(member(group, side, i), trait), side,
                          member(group, side, i));
    return partition;
}

/* A trait whose values the sides do not share, as units on two machines, tells nothing. */
static bool is_telling(const Partition *partition) {
    for (guint i = 0; partition->groups->len > 1 && i < partition->groups->len; i++) {
        const Group *group = partition->groups->pdata[i];
        if (group->cases[0]->len && group->cases[1]->len)
            return true;
    }
    return false;
}

static void add_keys(GArray *traits, const Group *group, PmFactKind kind) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t side = 0; side < 2; side++)
        for (guint i = 0; i < group->cases[side]->len; i++)
            for (GTreeNode *node = g_tree_node_first(member(group, side, i)->facts[kind]); node;
                 node = g_tree_node_next(node))
                if (g_hash_table_add(seen, g_tree_node_key(node)))
                    g_array_append_vals(traits, &(Trait){kind, g_tree_node_key(node)}, 1);
}

/* In the order in which they are tried. A device's name is only an index, so it counts only within
 * one unit, as for the sockets of one machine. */
static GArray *traits_for(const Group *group) {
    static const Trait first[] = {{PM_FACTS_DEVICE, "backend"},
                                  {PM_FACTS_DEVICE, "unit"},
                                  {PM_FACTS_DEVICE, "hardware"},
                                  {PM_FACTS_DEVICE, "device"}};
    g_auto(Partition) units = split(group, first[1]);
    GArray *traits = g_array_new(FALSE, FALSE, sizeof(Trait));
    g_array_append_vals(traits, first, units.groups->len == 1 ? 4 : 3);
    add_keys(traits, group, PM_FACTS_ASKED);
    add_keys(traits, group, PM_FACTS_SETTINGS);
    return traits;
}

static bool fail_to_pair(const Pairing *pairing, const Group *group, GArray *traits,
                         GError **error) {
    const size_t side = group->cases[0]->len == 1;
    const PmPooled *one = member(group, side, 0);
    Trait choice = {PM_FACTS_DEVICE, "device"};
    for (guint i = traits->len;
         g_str_equal(one->device, member(group, side, 1)->device) && i-- > 0;) {
        const Trait trait = g_array_index(traits, Trait, i);
        if (!g_str_equal(trait_of(one, trait), trait_of(member(group, side, 1), trait)))
            choice = trait;
    }
    const char *name = pairing->sides[side]->name;
    return pm_fail(error, PM_ERROR_USAGE,
                   "'%s' has %u cases of %s, %s, and nothing says which to pair with '%s'; "
                   "select one %s, as in '%s,%s=%s'",
                   name, group->cases[side]->len, one->problem_name, one->variant,
                   pairing->sides[!side]->name, choice.key, name, choice.key,
                   trait_of(one, choice));
}

static bool add_couple(const Pairing *pairing, const Group *group, GError **error) {
    const PmPair pair = {.cases = {member(group, 0, 0), member(group, 1, 0)}};
    g_array_append_val(pairing->pairs, pair);
    for (size_t side = 0; side < 2; side++) {
        const PmPooled *pooled = pair.cases[side];
        const char *const *conflict = pooled->conflict;
        if (conflict[0])
            return pm_fail(error, PM_ERROR_USAGE,
                           "the runs of '%s' cannot be pooled, since their %s differs (%s, and "
                           "%s); select runs that are alike, or one, such as %.8s",
                           pairing->sides[side]->name, conflict[0], conflict[1],
                           conflict[2] ? conflict[2] : "none", pooled->run);
    }
    return true;
}

static bool pair_group(const Pairing *pairing, const Group *group, GError **error);

static bool pair_groups(const Pairing *pairing, const Partition *partition, GError **error) {
    for (guint i = 0; i < partition->groups->len; i++)
        if (!pair_group(pairing, partition->groups->pdata[i], error))
            return false;
    return true;
}

static bool pair_group(const Pairing *pairing, const Group *group, GError **error) {
    if (group->cases[0]->len == 1 && group->cases[1]->len == 1)
        return add_couple(pairing, group, error);
    if (group->cases[0]->len == 0 || group->cases[1]->len == 0) {
        const size_t side = group->cases[0]->len == 0;
        for (guint i = 0; i < group->cases[side]->len; i++) {
            PmPair alone = {0};
            alone.cases[side] = member(group, side, i);
            g_array_append_val(pairing->pairs, alone);
        }
        return true;
    }
    g_autoptr(GArray) traits = traits_for(group);
    for (guint i = 0; i < traits->len; i++) {
        g_auto(Partition) partition = split(group, g_array_index(traits, Trait, i));
        if (is_telling(&partition))
            return pair_groups(pairing, &partition, error);
    }
    return fail_to_pair(pairing, group, traits, error);
}

static bool pair_problem(const Pairing *pairing, const Group *problem, bool across_variants,
                         GError **error) {
    g_auto(Partition) variants = partition_new();
    for (size_t side = 0; side < 2; side++)
        for (guint i = 0; i < problem->cases[side]->len; i++) {
            const PmPooled *pooled = member(problem, side, i);
            partition_add(&variants, across_variants ? "" : pooled->variant, side, pooled);
        }
    return pair_groups(pairing, &variants, error);
}

bool pm_pair_sides(PmSide *const sides[2], bool across_variants, GArray *pairs, GError **error) {
    g_auto(Partition) problems = partition_new();
    for (size_t side = 0; side < 2; side++)
        for (guint i = 0; i < sides[side]->cases->len; i++) {
            const PmPooled *pooled = sides[side]->cases->pdata[i];
            partition_add(&problems, pooled->problem, side, pooled);
        }
    for (guint i = 0; i < problems.groups->len; i++)
        if (!pair_problem(&(Pairing){sides, pairs}, problems.groups->pdata[i], across_variants,
                          error))
            return false;
    return true;
}

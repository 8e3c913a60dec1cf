#include "core/pages.h"
#include "workloads/spmv/generators/generator.h"
#include "workloads/spmv/sort.h"

static const SpmvGenerator *const generators[] = {
    &spmv_grid7,   &spmv_grid27,  &spmv_fem,      &spmv_road,
    &spmv_circuit, &spmv_uniform, &spmv_powerlaw, &spmv_lp,
};

/* The threads share out this many runs of rows. */
enum { PARTS = 512, VALUE_SEED = 1 };

static const SpmvGenerator *find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++)
        if (g_str_equal(generators[i]->name, name))
            return generators[i];
    return NULL;
}

const char *const *spmv_generator_names(void) {
    static const char *names[G_N_ELEMENTS(generators) + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++)
        names[i] = generators[i]->name;
    return names;
}

const char *spmv_generator_kind(const char *name) {
    const SpmvGenerator *generator = find(name);
    if (!generator)
        return NULL;
    return generator->structured ? "structured" : "scattered";
}

size_t spmv_generator_entries(const char *name) {
    return find(name)->entries;
}

void spmv_end_row(SpmvRows *rows) {
    spmv_sort(rows->keys, rows->spare, rows->count);
    if (rows->entries + rows->count > rows->capacity) {
        rows->capacity = 2 * (rows->entries + rows->count);
        rows->indices = g_renew(uint32_t, rows->indices, rows->capacity);
    }
    uint32_t length = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (i == 0 || rows->keys[i] != rows->keys[i - 1])
            rows->indices[rows->entries + length++] = (uint32_t)(rows->keys[i] >> 32);
    *rows->length++ = length;
    rows->entries += length;
    rows->count = 0;
}

static size_t first_row(const SpmvShape *shape, size_t part) {
    return shape->rows / shape->unit_rows * part / PARTS * shape->unit_rows;
}

/* Gives each part's columns, and each row's length. */
static void make_pattern(const SpmvGenerator *generator, const SpmvShape *shape, uint32_t *lengths,
                         uint32_t *parts[PARTS]) {
#pragma omp parallel
    {
        g_autofree uint64_t *keys = g_new(uint64_t, 2 * shape->longest);
#pragma omp for schedule(dynamic)
        for (size_t part = 0; part < PARTS; part++) {
            const size_t begin = first_row(shape, part), end = first_row(shape, part + 1);
            SpmvRows rows = {keys, keys + shape->longest, .length = lengths + begin};
            for (size_t unit = begin / shape->unit_rows; unit < end / shape->unit_rows; unit++)
                generator->unit(shape, unit, &rows);
            parts[part] = rows.indices;
        }
    }
}

static void fill_rows(SpmvMatrix *matrix, size_t begin, size_t end, const uint32_t *columns,
                      bool symmetric) {
    for (size_t row = begin; row < end; row++)
        for (size_t at = matrix->indptr[row]; at < matrix->indptr[row + 1]; at++) {
            const size_t column = *columns++;
            const size_t place =
                symmetric && column > row ? column << 32 | row : row << 32 | column;
            matrix->indices[at] = (uint32_t)column;
            pm_set_real(matrix->data, matrix->real, at, 2 * pm_random_unit(VALUE_SEED, place) - 1);
        }
}

static bool assemble(const SpmvGenerator *generator, const SpmvShape *shape, SpmvMatrix *matrix,
                     GError **error) {
    uint32_t *parts[PARTS];
    make_pattern(generator, shape, matrix->indptr + 1, parts);
    const bool fits = spmv_matrix_make_room(matrix, error);
#pragma omp parallel for
    for (size_t part = 0; part < PARTS; part++) {
        if (fits)
            fill_rows(matrix, first_row(shape, part), first_row(shape, part + 1), parts[part],
                      generator->symmetric);
        g_free(parts[part]);
    }
    return fits;
}

bool spmv_generate(const char *name, double scale, PmType real, SpmvMatrix *matrix,
                   GError **error) {
    const SpmvGenerator *generator = find(name);
    const size_t entry_bytes = 2 * sizeof(uint32_t) + pm_type_bytes(real);
    *matrix = (SpmvMatrix){.real = real};
    if (!pm_require_memory("the matrix", spmv_scaled(generator->entries, scale, 1) * entry_bytes,
                           error))
        return false;
    const SpmvShape shape = generator->shape(scale);
    matrix->rows = shape.rows;
    matrix->columns = shape.columns;
    matrix->indptr = pm_pages_alloc((shape.rows + 1) * sizeof(uint32_t), error);
    const bool made = matrix->indptr && assemble(generator, &shape, matrix, error);
    g_free(shape.state);
    return made;
}

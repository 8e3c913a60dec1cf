#include "workloads/folder/fill.h"

enum { LONGEST_HEADER = 65535 };

/* The header's text, and where the data starts; or NULL. */
static char *header_of(const guint8 *file, size_t bytes, size_t *start) {
    if (bytes < 12 || memcmp(file, "\x93NUMPY", 6) != 0)
        return NULL;
    const size_t prefix = file[6] == 1 ? 10 : 12;
    size_t length = 0;
    for (size_t i = prefix; i-- > 8;)
        length = length << 8 | file[i];
    *start = prefix + length;
    return length <= LONGEST_HEADER && *start <= bytes
               ? g_strndup((const char *)file + prefix, length)
               : NULL;
}

static PmType type_of(const char *code) {
    static const char *const codes[] = {
        [PM_U8] = "|u1",  [PM_U16] = "<u2", [PM_I32] = "<i4", [PM_U32] = "<u4",
        [PM_I64] = "<i8", [PM_F32] = "<f4", [PM_F64] = "<f8"};
    for (PmType type = PM_U8; type <= PM_F64; type++)
        if (g_str_equal(codes[type], code))
            return type;
    return g_str_equal(code, "|b1") ? PM_U8 : PM_NO_TYPE;
}

/* In Fortran's order, the same memory has the shape reversed. */
static bool require_shape(Arena *arena, const char *written, bool is_reversed, const PmArray *array,
                          GError **error) {
    const char **extents = lines_split(arena, written, ',');
    g_autoptr(GString) wanted = g_string_new(NULL);
    bool is_same = true;
    for (size_t axis = 0; axis < array->rank; axis++) {
        const size_t extent = array->shape[is_reversed ? array->rank - 1 - axis : axis];
        g_string_append_printf(wanted, "%s%zu", axis ? ", " : "", extent);
        is_same = is_same && *extents && g_ascii_strtoull(*extents++, NULL, 10) == extent;
    }
    return (is_same && !*extents) ||
           pm_fail(error, PM_ERROR_USAGE, "its shape is (%s)%s, and %s needs (%s)", written,
                   is_reversed ? " in Fortran's order" : "", array->name, wanted->str);
}

static bool check_header(const char *header, size_t bytes, const PmArray *array, PmType *type,
                         GError **error) {
    g_autoptr(GPtrArray) arena = g_ptr_array_new_with_free_func(g_free);
    const char **code = lines_match(arena, "(?s).*'descr': *'([<>|=]\\w+)'.*", header);
    const char **shape = lines_match(arena, "(?s).*'shape': *\\(([\\d, ]*?),? *\\).*", header);
    *type = code ? type_of(code[1]) : PM_NO_TYPE;
    if (!*type || !shape || (type_is_whole(array->type) && !type_is_whole(*type)))
        return pm_fail(error, PM_ERROR_USAGE, "its type is %s: save it with astype('%s')",
                       code ? code[1] : "unknown", type_is_whole(array->type) ? "<i8" : "<f8");
    const size_t elements = pm_array_layout(NULL, array).length;
    return require_shape(arena, shape[1], strstr(header, "True"), array, error) &&
           (bytes / pm_type_bytes(*type) >= elements ||
            pm_fail(error, PM_ERROR_USAGE, "it is cut short"));
}

const void *npy_data(GBytes *file, const PmArray *array, PmType *type, GError **error) {
    size_t bytes = 0;
    size_t start = 0;
    const guint8 *content = g_bytes_get_data(file, &bytes);
    g_autofree char *header = header_of(content, bytes, &start);
    const bool is_right =
        header && start % 8 == 0
            ? check_header(header, bytes - start, array, type, error)
            : pm_fail(error, PM_ERROR_USAGE, "it is not a file that numpy.save wrote");
    return is_right ? content + start : NULL;
}

/* hdifft on a GPU. A work-item sets up its column's coefficients once for all levels, and reads
 * nothing for a batch that lies under the sea floor. */

typedef struct {
    const GLOBAL real *temp, *salt;
    GLOBAL real *hdiff_t, *hdiff_s;
} HdifftFields;

/* A group needs its own rows, and one more on either side. */
INLINE void fetch_tracers(HdifftFields fields, Shape shape, size_t column, uint top) {
    fetch_batch(fields.temp + column, shape, top);
    fetch_batch(fields.salt + column, shape, top);
    const uint row = get_local_id(0) / WIDTH;
    const long outward = row == 0 ? -(long)shape.nx : shape.nx;
    if (ROWS > 1 && (row == 0 || row == ROWS - 1) && column + outward < shape.columns) {
        fetch_batch(fields.temp + column + outward, shape, top);
        fetch_batch(fields.salt + column + outward, shape, top);
    }
}

/* From a cell to its neighbours. A face at a pole is closed, so any value will do beyond it. */
typedef struct {
    int north, south, east, west;
} Steps;

INLINE Steps steps_of(Shape shape, Place place) {
    const int nx = (int)shape.nx;
    const Steps steps = {place.has_north ? nx : 0, place.has_south ? -nx : 0,
                         place.at_east ? 1 - nx : 1, place.at_west ? nx - 1 : -1};
    return steps;
}

INLINE Star star_at(const GLOBAL real *cell, Steps steps) {
    const Star star = {cell[0],
                       {cell[steps.north], cell[steps.south], cell[steps.east], cell[steps.west]}};
    return star;
}

INLINE void hdifft_batch(HdifftFields fields, Shape shape, Place place, bool is_wet, Faces faces,
                         uint top, uint end) {
    const Steps steps = steps_of(shape, place);
    Pair tendencies[BATCH];
    EACH_OF_BATCH (slot)
        tendencies[slot].temp = tendencies[slot].salt = ZERO;
    if (is_wet) {
        EACH_OF_BATCH (slot) {
            const size_t at = plane_of(shape, top + slot) + place.column;
            const Sides open = open_faces(faces, top + slot);
            const Star temp = star_at(fields.temp + at, steps);
            const Star salt = star_at(fields.salt + at, steps);
            tendencies[slot].temp = diffusion(temp, open);
            tendencies[slot].salt = diffusion(salt, open);
        }
    }
    EACH_OF_BATCH (slot)
        if (slot == 0 || top + slot < end) {
            const size_t at = plane_of(shape, top + slot) + place.column;
            fields.hdiff_t[at] = tendencies[slot].temp;
            fields.hdiff_s[at] = tendencies[slot].salt;
        }
}

INLINE void hdifft_strip(Strip own, Shape shape, HdifftFields fields, FIELD table) {
    const uint top = first_level(shape, own.part), end = first_level(shape, own.part + 1);
    const Place place = place_of(shape, own.column);
    const uint layers = (uint)table[own.column];
    Faces faces = {{0, 0, 0, 0}, {0, 0, 0, 0}};
    if (top < layers)
        faces = faces_of(table, shape, place);
    for (uint k = top; k < end; k += BATCH) {
        if (k + AHEAD < layers)
            fetch_tracers(fields, shape, own.column, k + AHEAD);
        hdifft_batch(fields, shape, place, k < layers, faces, k, end);
    }
}

TUNED_KERNEL(pop_hdifft_tuned)
(FIELD temp, FIELD salt, RESULT hdiff_t, RESULT hdiff_s, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const HdifftFields fields = {temp, salt, hdiff_t, hdiff_s};
    EACH_STRIP(own, shape, hdifft_strip(own, shape, fields, table));
}

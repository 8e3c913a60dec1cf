/* The barotropic operator: one level, so nothing is carried. */

INLINE void barotropic_strip(Strip strip, Shape shape, FIELD x, FIELD centre, FIELD north,
                             FIELD east, FIELD diagonal, RESULT y) {
    EACH_VECTOR (vector, strip) {
        const uint column = column_of(strip, vector);
        if (LANES > 1) {
            const size_t soon = column + AHEAD * LANES;
            fetch_soon(x + soon + shape.nx);
            fetch_soon(centre + soon);
            fetch_soon(north + soon);
            fetch_soon(east + soon);
            fetch_soon(diagonal + soon);
        }
        AT_PLACE(
            place, shape, column, place_of(shape, column).inside,
            put_here(y, shape, place, nine_point(x, centre, north, east, diagonal, shape, place)));
    }
}

TUNED_KERNEL(pop_barotropic_tuned)
(FIELD x, FIELD centre, FIELD north, FIELD east, FIELD diagonal, RESULT y, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    (void)table;
    EACH_STRIP(own, shape, barotropic_strip(own, shape, x, centre, north, east, diagonal, y));
}

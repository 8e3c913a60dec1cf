/* The barotropic operator on a CPU. Five fields are read for one that is written, so the reads that
 * a core has under way set the rate. */

typedef struct {
    const GLOBAL real *x, *centre, *north, *east, *diagonal;
    GLOBAL real *y;
} Operator;

/* The fields are aligned alike. At equal distances, all would enter a new page at once. */
INLINE void fetch_operands(Operator op, Shape shape, size_t column) {
    enum { NEAREST = 20, STAGGER = 3, LINE = POP_LINE_BYTES / sizeof(real) };
    FIELD fields[] = {op.x + shape.nx, op.centre, op.north, op.east, op.diagonal};
    UNROLL
    for (size_t i = 0; i < 5; i++)
        fetch_soon(fields[i] + column + (NEAREST + i * STAGGER) * LINE);
}

INLINE void apply(Operator op, Shape shape, Place place) {
    fetch_operands(op, shape, place.column);
    put_here(op.y, shape, place,
             nine_point(op.x, op.centre, op.north, op.east, op.diagonal, shape, place));
}

/* The vectors inside a row make one run, without the edges' cases. */
INLINE void apply_to_strip(Operator op, Shape shape, Strip strip) {
    const uint end = column_of(strip, strip.vectors);
    for (uint column = strip.column; column < end;) {
        const Place place = place_of(shape, column);
        if (place.inside) {
            const uint row_end = column - column % shape.nx + shape.nx;
            const uint stop = lesser(end, row_end - 2 * LANES + 1);
            for (; column < stop; column += LANES)
                apply(op, shape, inner_place(column));
        } else {
            apply(op, shape, place);
            column += LANES;
        }
    }
}

TUNED_KERNEL(pop_barotropic_tuned)
(FIELD x, FIELD centre, FIELD north, FIELD east, FIELD diagonal, RESULT y, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const Operator op = {x, centre, north, east, diagonal, y};
    (void)table;
    EACH_STRIP(own, shape, apply_to_strip(op, shape, own));
}

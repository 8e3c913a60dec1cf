/* The barotropic operator on a GPU: one level, so a work-item has one point. */

TUNED_KERNEL(pop_barotropic_tuned)
(FIELD x, FIELD centre, FIELD north, FIELD east, FIELD diagonal, RESULT y, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const Strip mine = strip_of(shape, get_group_id(0));
    if (mine.vectors > 0)
        y[mine.column] =
            nine_point(x, centre, north, east, diagonal, shape, place_of(shape, mine.column));
}

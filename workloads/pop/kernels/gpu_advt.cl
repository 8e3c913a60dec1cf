/* advt on a GPU, over the tiles of gpu_tiles.cl. */

typedef struct {
    Stage temp, salt, u, v;
} AdvtStages;

typedef struct {
    const GLOBAL real *temp, *salt, *u, *v;
} AdvtInputs;

INLINE void stage_level(LOCAL AdvtStages *stages, uint slot, AdvtInputs inputs, Shape shape,
                        const Member *member, uint k) {
    const size_t plane = k * shape.pitch;
    stage_soon(&stages->temp, slot, inputs.temp + plane, member, k, false);
    stage_soon(&stages->salt, slot, inputs.salt + plane, member, k, false);
    stage_soon(&stages->u, slot, inputs.u + plane, member, k, true);
    stage_soon(&stages->v, slot, inputs.v + plane, member, k, true);
    end_copies();
}

GROUP_KERNEL(GROUP, pop_advt_tuned)
(FIELD temp, FIELD salt, FIELD u, FIELD v, FIELD w0, FIELD area, FIELD dxu, FIELD dyu, RESULT adv_t,
 RESULT adv_s, RESULT w, SHAPE_PARAMS) {
    SHARED AdvtStages stages;
    SHARED uint deepest;
    const Shape shape = SHAPE;
    const AdvtInputs inputs = {temp, salt, u, v};
    const Member member = member_of(shape, table);
    UNROLL
    for (uint k = 0; k < AHEAD; k++)
        stage_level(&stages, k, inputs, shape, &member, k);
    Corners dx = {0, 0, 0, 0}, dy = dx;
    Descent descent = begin_descent(REAL(1.0), ZERO);
    if (member.layers > 0) {
        dx = corners_of(dxu, shape, member.place);
        dy = corners_of(dyu, shape, member.place);
        descent = begin_descent(area[member.place.column], w0[member.place.column]);
    }
    const uint end = deepest_of(&deepest, member.layers);
    size_t at = member.place.column;
    NO_UNROLL
    for (uint k = 0, slot = 0; k < end;
         k++, slot = slot < AHEAD ? slot + 1 : 0, at += shape.pitch) {
        const Thickness level = thickness_of(table, shape, k);
        await_copies();
        local_barrier();
        stage_level(&stages, slot > 0 ? slot - 1 : AHEAD, inputs, shape, &member, k + AHEAD);
        Pair finished = descent.pending;
        if (k < member.layers) {
            const Sides through = transports(times(staged_corners(&stages.u, slot, &member), dy),
                                             times(staged_corners(&stages.v, slot, &member), dx));
            finished = descend(&descent, staged_star(&stages.temp, slot, &member),
                               staged_star(&stages.salt, slot, &member), through,
                               (real)member.layers, level, k == 0);
        } else {
            descent.pending.temp = descent.pending.salt = ZERO;
        }
        if (member.in_grid)
            w[at] = descent.w;
        if (member.in_grid && k > 0) {
            adv_t[at - shape.pitch] = finished.temp;
            adv_s[at - shape.pitch] = finished.salt;
        }
    }
    if (member.in_grid && end > 0) {
        adv_t[at - shape.pitch] = descent.pending.temp;
        adv_s[at - shape.pitch] = descent.pending.salt;
    }
    NO_UNROLL
    for (uint k = member.in_grid ? end : nz; k < nz; k++, at += shape.pitch)
        adv_t[at] = adv_s[at] = w[at] = ZERO;
}

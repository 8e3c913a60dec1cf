/* advt on a GPU. A group takes a tile of ROWS rows down through the levels, and reads each wet cell
 * of the tile and of the ring around it once, into local memory. While one batch of levels is
 * worked on, the next is on its way into registers. Without that, NVIDIA's compiler saves registers
 * by spreading a cell's 18 loads between their uses, and OpenCL has no way to stop it. */

#define STAGE_WIDTH (WIDTH + 2)
#define STAGE_CELLS (STAGE_WIDTH * (ROWS + 2))
#define RING_CELLS (STAGE_CELLS - GROUP)

/* The cells that a work-item stages: its own, then its share of the ring. */
#define DUTIES (1 + (RING_CELLS + GROUP - 1) / GROUP)
#define EACH_DUTY(duty)                                                                            \
    UNROLL                                                                                         \
    for (uint duty = 0; duty < DUTIES; duty++)

typedef struct {
    uint cell;      /* in the stage; beyond it if the ring has no more cells */
    uint column;    /* in the grid; 0 beyond the poles */
    uint layers;    /* that are read; the rest count as 0 */
    bool is_corner; /* of a cell of the tile: not in the ring's north or east */
} Duty;

typedef struct {
    Duty duties[DUTIES];
    bool in_grid; /* its own cell, so it has results to write */
} Member;

/* The ring is counted along the southern row, the northern row, and then the two sides. */
INLINE uint cell_of(uint duty) {
    const uint item = get_local_id(0);
    if (duty == 0)
        return (item / WIDTH + 1) * STAGE_WIDTH + item % WIDTH + 1;
    const uint ring = (duty - 1) * GROUP + item, side = ring - 2 * STAGE_WIDTH;
    if (ring < 2 * STAGE_WIDTH)
        return ring < STAGE_WIDTH ? ring : ring + ROWS * STAGE_WIDTH;
    return ring < RING_CELLS ? (side / 2 + 1) * STAGE_WIDTH + side % 2 * (WIDTH + 1) : STAGE_CELLS;
}

INLINE Member member_of(Shape shape, FIELD layers) {
    const uint across = (shape.nx + WIDTH - 1) / WIDTH;
    const uint tile = get_group_id(0);
    Member member;
    EACH_DUTY (duty) {
        const uint cell = cell_of(duty);
        const uint i = tile % across * WIDTH + cell % STAGE_WIDTH - 1;
        const uint j = tile / across * ROWS + cell / STAGE_WIDTH - 1;
        const bool exists = cell < STAGE_CELLS && j < shape.ny && i + 1 <= shape.nx + 1;
        const uint column = exists ? j * shape.nx + (i + shape.nx) % shape.nx : 0;
        const Duty found = {cell, column, exists ? (uint)layers[column] : 0,
                            cell < STAGE_CELLS - STAGE_WIDTH && cell % STAGE_WIDTH <= WIDTH};
        member.duties[duty] = found;
        if (duty == 0)
            member.in_grid = exists && i < shape.nx;
    }
    return member;
}

/* A work-item's part of a batch of two fields. */
typedef struct {
    real first[BATCH][DUTIES], second[BATCH][DUTIES];
} Load;

typedef struct {
    real first[BATCH][STAGE_CELLS], second[BATCH][STAGE_CELLS];
} Stage;

INLINE void begin_load(Load *next, FIELD first, FIELD second, bool at_corners, Shape shape,
                       const Member *member, uint top) {
    EACH_DUTY (duty) {
        const Duty cell = member->duties[duty];
        const uint end = at_corners && !cell.is_corner ? 0 : cell.layers;
        size_t at = top * shape.pitch + cell.column;
        EACH_OF_BATCH (slot)
            next->first[slot][duty] = next->second[slot][duty] = ZERO;
        EACH_OF_BATCH (slot) {
            if (top + slot >= end)
                break;
            next->first[slot][duty] = first[at];
            next->second[slot][duty] = second[at];
            at += shape.pitch;
        }
    }
}

/* Each duty's values go in times its two factors. */
INLINE void fill_stage(LOCAL Stage *stage, const Load *next, const Member *member,
                       const real *by_first, const real *by_second) {
    EACH_DUTY (duty) {
        const uint cell = member->duties[duty].cell;
        if (duty == 0 || cell < STAGE_CELLS)
            EACH_OF_BATCH (slot) {
                stage->first[slot][cell] = next->first[slot][duty] * by_first[duty];
                stage->second[slot][cell] = next->second[slot][duty] * by_second[duty];
            }
    }
}

INLINE void stage_tracers(LOCAL Stage *stage, const Load *next, const Member *member) {
    real ones[DUTIES];
    EACH_DUTY (duty)
        ones[duty] = REAL(1.0);
    fill_stage(stage, next, member, ones, ones);
}

INLINE Star staged_star(const LOCAL real *at) {
    const Star star = {at[0], {at[STAGE_WIDTH], at[-STAGE_WIDTH], at[1], at[-1]}};
    return star;
}

INLINE Corners staged_corners(const LOCAL real *at) {
    const Corners corners = {at[0], at[-1], at[-STAGE_WIDTH], at[-STAGE_WIDTH - 1]};
    return corners;
}

INLINE Pair descend_staged(Descent *descent, const LOCAL Stage *tracers, const LOCAL Stage *flows,
                           uint slot, Duty own, const LOCAL Thickness *levels, uint k) {
    if (k >= own.layers) {
        const Pair finished = descent->pending;
        descent->w = descent->pending.temp = descent->pending.salt = ZERO;
        return finished;
    }
    const Sides through = transports(staged_corners(flows->first[slot] + own.cell),
                                     staged_corners(flows->second[slot] + own.cell));
    return descend(descent, staged_star(tracers->first[slot] + own.cell),
                   staged_star(tracers->second[slot] + own.cell), through, (real)own.layers,
                   levels[k], k == 0);
}

GROUP_KERNEL(GROUP, pop_advt_tuned)
(FIELD temp, FIELD salt, FIELD u, FIELD v, FIELD w0, FIELD area, FIELD dxu, FIELD dyu, RESULT adv_t,
 RESULT adv_s, RESULT w, SHAPE_PARAMS) {
    SHARED Stage tracers, flows;
    SHARED Thickness levels[POP_LEVELS]; /* a load would queue behind those of the next batch */
    const Shape shape = SHAPE;
    const Member member = member_of(shape, table);
    const Duty own = member.duties[0];
    NO_UNROLL
    for (uint k = get_local_id(0); k < nz; k += GROUP)
        levels[k] = thickness_of(table, shape, k);
    real dx[DUTIES], dy[DUTIES];
    EACH_DUTY (duty) {
        dx[duty] = dxu[member.duties[duty].column];
        dy[duty] = dyu[member.duties[duty].column];
    }
    Load next_tracers, next_flows;
    begin_load(&next_tracers, temp, salt, false, shape, &member, 0);
    begin_load(&next_flows, u, v, true, shape, &member, 0);
    Descent descent = begin_descent(area[own.column], w0[own.column]);
    for (uint top = 0; top < nz; top += BATCH) {
        stage_tracers(&tracers, &next_tracers, &member);
        fill_stage(&flows, &next_flows, &member, dy, dx);
        begin_load(&next_tracers, temp, salt, false, shape, &member, top + BATCH);
        begin_load(&next_flows, u, v, true, shape, &member, top + BATCH);
        local_barrier();
        EACH_OF_BATCH (slot) {
            const uint k = top + slot;
            if (member.in_grid && k < nz) {
                const size_t at = k * shape.pitch + own.column;
                const Pair finished =
                    descend_staged(&descent, &tracers, &flows, slot, own, levels, k);
                w[at] = descent.w;
                if (k > 0) {
                    adv_t[at - shape.pitch] = finished.temp;
                    adv_s[at - shape.pitch] = finished.salt;
                }
            }
        }
        local_barrier();
    }
    if (member.in_grid) {
        adv_t[(nz - 1) * shape.pitch + own.column] = descent.pending.temp;
        adv_s[(nz - 1) * shape.pitch + own.column] = descent.pending.salt;
    }
}

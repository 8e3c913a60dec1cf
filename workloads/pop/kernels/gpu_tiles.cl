/* How a GPU stages a stencil. A group takes a tile of ROWS rows down through the levels, and copies
 * each wet cell that the tile reads once into local memory, AHEAD levels before it is used.
 *
 * A warp that straddles 256 bytes costs an H200 a sixth of its rate. So the rows of a tile are
 * whole warps apart, SKEW columns short of nx, and a cell's northern neighbour lies SKEW to the
 * east in the next row. The stage has a row more on either side, and HALO columns. */

#define STAGES (AHEAD + 1)
#define STAGE_WIDTH (WIDTH + 2 * HALO)
#define STAGE_CELLS (STAGE_WIDTH * (ROWS + 2))
#define NORTH (STAGE_WIDTH + SKEW)

/* Cells are copied CHUNK at a time. A work-item has a duty for each of its chunks. */
#define CHUNKS (STAGE_CELLS / CHUNK)
#define DUTIES ((CHUNKS + GROUP - 1) / GROUP)
#define EACH_DUTY(duty)                                                                            \
    UNROLL                                                                                         \
    for (uint duty = 0; duty < DUTIES; duty++)                                                     \
        if ((duty + 1) * GROUP <= CHUNKS || duty * GROUP + get_local_id(0) < CHUNKS)

typedef struct {
    uint cell;   /* in the stage */
    uint column; /* in the grid; 0 beyond the poles */
    /* The levels that are copied of a tracer, and of a velocity. The rest count as 0. */
    uint as_tracer, as_corner;
} Duty;

/* The tile's own columns start on a sector of 32 bytes, as they do in memory. */
#define SECTOR (256 / PM_REAL_BITS)
typedef struct __attribute__((aligned(32))) {
    real padding[SECTOR - HALO % SECTOR];
    real cells[STAGES][STAGE_CELLS];
} Stage;

/* The tile's own columns come first, so that warps copy aligned runs. */
INLINE uint cell_of_chunk(uint chunk) {
    const uint first = chunk * CHUNK, side = first - WIDTH * (ROWS + 2), x = side % (2 * HALO);
    return first < WIDTH * (ROWS + 2)
               ? first / WIDTH * STAGE_WIDTH + first % WIDTH + HALO
               : side / (2 * HALO) * STAGE_WIDTH + (x < HALO ? x : x + WIDTH);
}

INLINE bool is_in_tile(uint cell) {
    return cell / STAGE_WIDTH - 1 < ROWS && cell % STAGE_WIDTH - HALO < WIDTH;
}

/* `origin` is the column of the stage's first cell. Whatever ends a row of the grid is copied, as
 * it may be read from the other end. */
INLINE Duty duty_of(Shape shape, FIELD layers, uint origin, uint chunk) {
    Duty duty = {cell_of_chunk(chunk), 0, 0, 0};
    const uint column = origin + duty.cell / STAGE_WIDTH * shape.span + duty.cell % STAGE_WIDTH;
    if (column >= shape.columns)
        return duty;
    duty.column = column;
    UNROLL
    for (uint i = 0; i < CHUNK; i++) {
        const Place place = place_of(shape, column + i);
        const uint cell = duty.cell + i, wet = (uint)layers[column + i];
        const bool as_both = place.at_west || place.at_east || is_in_tile(cell) ||
                             is_in_tile(cell + 1) || is_in_tile(cell + NORTH);
        if (as_both || is_in_tile(cell - 1) || is_in_tile(cell - NORTH))
            duty.as_tracer = max(duty.as_tracer, wet);
        if (as_both || is_in_tile(cell + NORTH + 1))
            duty.as_corner = max(duty.as_corner, wet);
    }
    return duty;
}

typedef struct {
    Duty duties[DUTIES];
    Place place;
    bool in_grid;   /* it has results to write */
    uint layers;    /* of its column */
    int cell;       /* in the stage */
    int west, east; /* the steps to its neighbours there */
} Member;

INLINE Member member_of(Shape shape, FIELD layers) {
    const Strip own = strip_of(shape, get_group_id(0));
    const uint x = get_local_id(0) % WIDTH + HALO, y = get_local_id(0) / WIDTH + 1;
    Member member;
    EACH_DUTY (duty)
        member.duties[duty] =
            duty_of(shape, layers, own.column - y * shape.span - x, duty * GROUP + get_local_id(0));
    member.place = place_of(shape, own.column);
    member.in_grid = own.vectors > 0;
    member.layers = member.in_grid ? (uint)layers[own.column] : 0;
    member.cell = y * STAGE_WIDTH + x;
    member.west = member.place.at_west ? NORTH - 1 : -1;
    member.east = member.place.at_east ? 1 - NORTH : 1;
    return member;
}

/* The layers of the tile's deepest column. All of the group call this together. */
INLINE uint deepest_of(LOCAL uint *deepest, uint layers) {
    if (get_local_id(0) == 0)
        *deepest = 0;
    local_barrier();
    atomic_max(deepest, layers);
    local_barrier();
    return *deepest;
}

/* copy_soon starts to copy a chunk, or else zeros. end_copies closes a level's copies, and
 * await_copies waits for those of all but the last AHEAD - 1 levels. */
#if ON_NVIDIA && ASYNC_COPIES

INLINE void copy_soon(LOCAL real *to, FIELD from, bool is_wet) {
#if defined(__CUDACC_RTC__)
    const uint address = (uint)__cvta_generic_to_shared(to);
#else
    const uint address = (uint)(size_t)to;
#endif
    const uint bytes = is_wet ? CHUNK * sizeof(real) : 0;
#if CHUNK * PM_REAL_BITS == 128
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                 "r"(bytes)
                 : "memory");
#elif PM_REAL_BITS == 64
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(address), "l"(from),
                 "r"(bytes)
                 : "memory");
#else
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(from),
                 "r"(bytes)
                 : "memory");
#endif
}

#define TEXT_OF(text) #text
#define TEXT(text) TEXT_OF(text)
#define end_copies() asm volatile("cp.async.commit_group;" ::: "memory")
#define await_copies() asm volatile("cp.async.wait_group " TEXT(AHEAD) " - 1;" ::: "memory")

#else

INLINE void copy_soon(LOCAL real *to, FIELD from, bool is_wet) {
    UNROLL
    for (uint i = 0; i < CHUNK; i++)
        to[i] = is_wet ? from[i] : ZERO;
}

#define end_copies()
#define await_copies()

#endif

INLINE void stage_soon(LOCAL Stage *stage, uint slot, FIELD level, const Member *member, uint k,
                       bool at_corners) {
    EACH_DUTY (duty) {
        const Duty chunk = member->duties[duty];
        copy_soon(stage->cells[slot] + chunk.cell, level + chunk.column,
                  k < (at_corners ? chunk.as_corner : chunk.as_tracer));
    }
}

INLINE Star staged_star(const LOCAL Stage *stage, uint slot, const Member *member) {
    const LOCAL real *at = stage->cells[slot] + member->cell;
    const Star star = {at[0], {at[NORTH], at[-NORTH], at[member->east], at[member->west]}};
    return star;
}

INLINE Corners staged_corners(const LOCAL Stage *stage, uint slot, const Member *member) {
    const LOCAL real *at = stage->cells[slot] + member->cell;
    const Corners corners = {at[0], at[member->west], at[-NORTH], at[member->west - NORTH]};
    return corners;
}

/* What the host and the kernels agree on: limits, and the layout of each kernel's `table`. */

#define POP_GRAVITY 980.6 /* cm/s^2 */
#define POP_MAX_LEVELS 1024

/* The equation of state: for each level, the coefficients that depend on its pressure. They are
 * named for the numerator's or the denominator's term. */
enum { EOS_N_1, EOS_N_T2, EOS_N_S, EOS_D_1, EOS_D_T, EOS_D_T3, EOS_ENTRIES };

/* hdifft: planes of the wet layers, and of the diffusivity times each side's coefficient. */
enum { HDIFF_LAYERS, HDIFF_NORTH, HDIFF_SOUTH, HDIFF_EAST, HDIFF_WEST, HDIFF_PLANES };

/* advt: a plane of the wet layers, then for each level the members of a Thickness. */
enum { ADVT_THICKNESS, ADVT_HALF_INVERSE, ADVT_ABOVE, ADVT_LEVELS, ADVT_ENTRIES };

/* impvmixt: for each level h / tau, theta / delta, and 1 / (g tau). */
enum { VMIX_MASS, VMIX_COUPLING, VMIX_PER_PRESSURE, VMIX_ENTRIES };

#define POP_LINE_BYTES 64

/* On a CPU: the levels in a batch, and the cache lines that a sweep prefetches ahead. */
#define POP_CPU_BATCH 2
#define POP_CPU_AHEAD 48

/* On a CPU: the most vectors in a strip or lines in a tile, and the most of a strip of impvmixt
 * times its levels. */
#define POP_MAX_STRIP 512
#define POP_MAX_SOLVER_CELLS 4096

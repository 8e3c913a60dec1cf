/* What a kernel's loads and loops suggest about running it on a GPU. Measured on an H200. */
#include "port/ir/linear.h"
#include "port/transform/kernel.h"

enum { MOST_UNROLLED = 3 };

static bool calls_library(const Expr *expr) {
    for (int i = 0; i < expr->count; i++)
        if (calls_library(expr->args[i]))
            return true;
    return is_call(expr,
                   "exp log log10 pow sin cos tan asin acos atan atan2 sinh cosh tanh erf erfc");
}

/* How many neighbouring levels a pass reads. Unrolled so often, the loop keeps them in registers.
 */
static int levels_read(const Stmt *loop) {
    long lowest = G_MAXINT, highest = G_MININT, distance;
    FOR_ALL (const Stmt, stmt, all_statements(loop->body)) {
        if (stmt->value && calls_library(stmt->value))
            return 0;
        FOR_ALL (const Expr, read, reads_of(stmt))
            for (int i = 0; read->count > 1 && i < read->count; i++)
                if (differ_by(read->args[i], scalar(loop->counter), &distance)) {
                    lowest = MIN(lowest, distance);
                    highest = MAX(highest, distance);
                }
    }
    return (int)CLAMP(highest - lowest + 1, 0, MOST_UNROLLED);
}

static bool reads_other_rows(const Kernel *kernel, const Stmt *stmt) {
    Var *row = kernel->stage->counters[1];
    FOR_ALL (const Expr, read, row ? reads_of(stmt) : list_new())
        for (int i = 0; i < read->count; i++)
            if (mentions(read->args[i], row) && read->args[i] != scalar(row))
                return true;
    return false;
}

void find_habits(Kernel *kernel) {
    FOR_ALL (const Stmt, stmt, all_statements(kernel->body)) {
        kernel->reads_other_rows |= reads_other_rows(kernel, stmt);
        if (is_level_loop(stmt) && !is_sweep(stmt) && stmt != kernel->divided)
            kernel->levels_read = MAX(kernel->levels_read, levels_read(stmt));
    }
}

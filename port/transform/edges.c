#include "port/ir/linear.h"
#include "port/transform/prepare.h"

enum { NEARBY = 2 };

typedef struct {
    int dimension;
    const Expr *edge, *counter;
} Edge;

static const Expr *follow_edge(const Expr *reference, void *data) {
    const Edge *edge = data;
    long distance;
    if (reference->count <= MAX(edge->dimension, 1) ||
        !differ_by(reference->args[edge->dimension], edge->edge, &distance) ||
        labs(distance) > NEARBY)
        return reference;
    Expr moved = *reference;
    moved.args[edge->dimension] = offset(edge->counter, distance);
    return element(reference->var, moved.args);
}

static Stmt *in_loops(Stmt *stmt) {
    const Expr *target = stmt->target;
    const Var *var = target->var;
    for (int i = 0; i < 2 && var->rank >= 2; i++) {
        if (!is_size(target->args[i]) || is_short(var->low[i], var->high[i]))
            continue;
        Stmt *loop = loop_new(stmt->line, format("%c", 'i' + i), target->args[i], target->args[i]);
        loop->is_added = true;
        loop->body = list_of(stmt);
        rewrite_block(loop->body, follow_edge, &(Edge){i, target->args[i], scalar(loop->counter)});
        stmt = loop;
    }
    return stmt;
}

void wrap_edges(List *block) {
    FOR_ALL (Stmt, stmt, block) {
        wrap_edges(stmt->body);
        wrap_edges(stmt->other);
        if (stmt->kind == STMT_ASSIGN)
            *stmt_at = in_loops(stmt);
    }
}

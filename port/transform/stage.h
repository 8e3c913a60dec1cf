/* A stage: statements that one kernel runs, with one or two of their loop dimensions as its axes.
 *
 * Every work-item runs through all the statements, but takes only its own pass of each loop that is
 * mapped to an axis. That fuses those loops and moves them outermost. It is right if no work-item
 * needs what another writes. A temporary that lives within the stage is held by each work-item for
 * itself, and where a neighbour's element of it is read, the work-item computes that too. */
#pragma once

#include <stdint.h>

#include "port/analysis/dependences.h"
#include "port/analysis/hull.h"

enum { MAX_AXES = 2, MAX_SHIFT = 3, SHIFTS = (2 * MAX_SHIFT + 1) * (2 * MAX_SHIFT + 1) };

typedef struct {
    int axes;
    int dimensions[MAX_AXES];
} Plan;

/* From a work-item's own point to another. */
typedef struct {
    long along[MAX_AXES];
} Shift;

/* Bit shift_index() for each. */
typedef uint64_t Shifts;
int shift_index(Shift shift); /* -1 if it goes too far */
Shift shift_at(int index);

/* How a temporary varies along an axis: with the subscript of a dimension, or else one of these. */
enum { SAME_FOR_ALL = -1, PRIVATE_TO_PASS = -2 };
typedef struct {
    int along[MAX_AXES];
    bool is_column; /* too much to hold for neighbours too */
} Holding;

/* The bounds around which an axis is cyclic, because a temporary goes through CSHIFT; or NULLs. */
typedef struct {
    const Expr *low, *high;
} Period;

typedef struct {
    Plan plan;
    const List *statements;
    const Stmt *repeated; /* the innermost loop around it, which the host runs; or NULL */
    Map *mapped;          /* each mapped loop's counter to its axis's */
    Var *counters[MAX_AXES];
    const Expr *low[MAX_AXES], *high[MAX_AXES];
    Period periods[MAX_AXES];
    Map *holdings; /* of the temporaries; any other variable is in memory */
    Shifts *needs; /* see needs_of */
    Conflict conflict;
} Stage;

/* Whether the plan puts enough of the statement on its axes, and leaves no long loop for every
 * work-item to repeat. */
bool suits(const Plan *plan, const Stmt *stmt);

/* The result is right only if it has no `conflict`, which is otherwise the earliest. */
Stage *stage_new(const Plan *plan, const List *statements, const Stmt *repeated);

/* The axis of a mapped loop, or -1. */
int axis_of(const Stage *stage, const Stmt *stmt);
/* The loop around a statement that is mapped to the axis, or NULL. */
const Stmt *loop_on(const Stage *stage, const Stmt *stmt, int axis);
/* The points for which a work-item runs the statement, or one inside it. */
Shifts *needs_of(const Stage *stage, const Stmt *stmt);

/* A Replace for counters, whose data is a Point. */
typedef struct {
    const Stage *stage;
    Shift shift;
} Point;
const Expr *at_point(const Expr *reference, void *point);

/* Whose element of a temporary a reference is, once it has been through at_point. */
Shift owner_of(const Point *point, const Expr *reference);

/* In holdings.c: fills in `periods` and `holdings` from the List of touches of each variable. */
void find_holdings(Stage *stage, const List *all_touches);
const Expr *wrapped(Period period, const Expr *index);
/* Of a subscript from its counter, whether or not it is wrapped. */
long distance_in(const Expr *subscript);

/* In mapping.c: fills in `mapped` and `counters`. */
void map_loops(Stage *stage);
/* Whether a loop could be an axis: it is parallel, and sizes enclose its passes. */
bool can_map(const Stmt *loop);

/* What a routine becomes: kernels, and loops that launch them. */
#pragma once

#include "port/transform/stage.h"

typedef struct {
    const Stage *stage;
    int number;               /* from 1 */
    const char *ends_because; /* why the next statement is not in it, or NULL */
    List *body;               /* of a work-item */
    List *locals;             /* the variables that it holds */
    Stmt *divided;         /* a last loop whose passes are shared among work-items too; or NULL */
    bool reads_other_rows; /* these two: see habits.c */
    int levels_read;
} Kernel;

/* A launch, or a loop of steps. */
typedef struct {
    Kernel *kernel;
    const Stmt *loop;
    List *steps;
    const char *because; /* why one kernel cannot run the loop, or NULL */
} Step;

typedef struct {
    List *steps;
    List *kernels; /* all of them, in order */
} Schedule;

/* Cuts the routine into the fewest stages that it finds to be right. */
Schedule schedule_routine(Routine *routine);

/* The temporaries that its kernels keep in memory. */
List *share_scratch(const Schedule *schedule);

/* The statements of one work-item. Passes along the first axis become strips, and those along the
 * second become conditions. Each temporary becomes a copy for each point that needs it. */
List *item_statements(const Stage *stage);

/* The passes over its statements, in their order. */

/* Moves serial loops out of strips, then fuses strips, conditions and serial loops. */
void fuse(Kernel *kernel);
/* Drops the dimensions of locals that fusion has made needless. */
void contract_locals(Kernel *kernel);
void store_once(Kernel *kernel);
void move_loads(Kernel *kernel);
/* Fuses the strips that those two have added. */
void fuse_strips(Kernel *kernel);
/* Sets `locals`, their `store`, and `divided`. */
void place_variables(Kernel *kernel);
void find_habits(Kernel *kernel);

Var *item_variable(const char *name, int line, Type type);
/* The strip that is the statement or holds it, or NULL. */
const Stmt *strip_at(const Stmt *stmt);
/* Whether it is an innermost serial loop around strips; and one that steps through a local array.
 */
bool is_level_loop(const Stmt *stmt);
bool is_sweep(const Stmt *stmt);
bool steps_through_local(const Stmt *stmt);

/* What every benchmark of the open suite needs from the host: ranks, messages, timing and the report.
 * Only runtime.c knows MPI. It has no directives, so it links with any language and any flags. */
#ifndef OPEN_RUNTIME_H
#define OPEN_RUNTIME_H

#ifdef __cplusplus
extern "C" {
#endif

enum { OPEN_NOBODY = -1 };

/* This rank's part of a box of cells. An unused axis has one cell. binding.F90 mirrors this type. */
typedef struct {
    int whole[3];        /* cells in the box */
    int first[3];        /* where the block starts, from 0 */
    int n[3];            /* cells in the block */
    int neighbour[3][2]; /* the ranks below and above, or OPEN_NOBODY at a wall */
} Block;

/* Starts MPI and the clock. The usage has one word for each argument. Returns how many that is. */
int open_start(const char *usage, int arguments_given, int threads);
/* Reads an argument, which must be a positive whole number. */
int open_argument(const char *text);
/* Ends the program unless the condition holds. All ranks must agree on it. */
void open_require(int condition, const char *complaint);
/* Ends the program from one rank. */
void open_abort(const char *complaint);

int open_rank(void);
int open_rank_on_node(void);

/* Divides a box into one block for each rank, cutting only at multiples of `grain` cells.
 * It refuses more ranks than the longest axis has grains, so every count up to that works, primes too. */
Block open_split(int nx, int ny, int nz, int grain, int periodic_axes);
/* The same for Fortran, whose compilers differ in how they return structures. */
void open_split_into(Block *b, int nx, int ny, int nz, int grain, int periodic_axes);
/* The cells in that split's largest block and on its cut faces, or a negative number if there is no split. */
double open_split_cost(int nx, int ny, int nz, int grain);
enum { OPEN_WALLS = 0, OPEN_PERIODIC_X = 1, OPEN_PERIODIC_Y = 2, OPEN_PERIODIC_Z = 4 };

/* Trades `count` values with each neighbour. Both buffers hold the lower side, then the upper. */
void open_swap(const double *out, double *in, int count, const int neighbour[2]);
void open_send(const double *values, int count, int to);
void open_receive(double *values, int count, int from);
double open_sum(double value);
double open_max(double value);
void open_sum_values(double *values, int count);
void open_sum_counts(int *counts, int count);

/* These two bracket the core time. */
void open_core_begin(void);
void open_core_end(void);

/* Prints a result, with 12 decimals. Callers scale it to about 1, so one absolute tolerance fits all. */
void open_figure(const char *name, double value);
/* Prints the size of an error, and fails the verification unless it is within the limit. */
void open_check(const char *name, double error, double limit);
/* Prints the verdict, writes spectimes.txt and ends MPI. The figure of merit is millions of updates a second. */
void open_finish(double updates);

#ifdef __cplusplus
}
#endif
#endif

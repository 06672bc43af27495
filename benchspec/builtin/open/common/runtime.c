#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include "runtime.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if !defined(OPEN_NO_MPI) && defined(__has_include)
#if !__has_include(<mpi.h>)
#define OPEN_NO_MPI
#endif
#endif

#ifdef OPEN_NO_MPI
#define WITH_MPI(...) /* One process has no one to talk to. */
#else
#include <mpi.h>
#define WITH_MPI(...) __VA_ARGS__
#endif

static int rank = 0, ranks = 1, rank_on_node = 0, thread_count = 1, failed_checks = 0;
static double started, core_began, core_ended;

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static void start_mpi(void)
{
#ifndef OPEN_NO_MPI
    int provided;
    MPI_Comm node;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank_on_node);
    MPI_Comm_free(&node);
#endif
}

int open_start(const char *usage, int arguments_given, int threads)
{
    char complaint[200];
    int wanted = 1;
    start_mpi();
    started = now();
    thread_count = threads;
    for (const char *c = usage; *c; c++)
        wanted += *c == ' ';
    snprintf(complaint, sizeof complaint, "the arguments are %s", usage);
    open_require(arguments_given == wanted, complaint);
    return wanted;
}

int open_argument(const char *text)
{
    char *end;
    const long value = strtol(text, &end, 10);
    open_require(*end == '\0' && value > 0 && value <= INT_MAX, "each argument must be a positive whole number");
    return (int)value;
}

void open_require(int condition, const char *complaint)
{
    if (condition)
        return;
    if (rank == 0)
        fprintf(stderr, "error: %s\n", complaint);
    WITH_MPI(MPI_Finalize());
    exit(2);
}

void open_abort(const char *complaint)
{
    fprintf(stderr, "error: rank %d: %s\n", rank, complaint);
    WITH_MPI(MPI_Abort(MPI_COMM_WORLD, 1));
    exit(1);
}

int open_rank(void) { return rank; }
int open_rank_on_node(void) { return rank_on_node; }

static double cost_of_parts(const int whole[3], int grain, const int parts[3])
{
    double side[3], volume = 1, cost;
    for (int a = 0; a < 3; a++) {
        const int grains = whole[a] / grain;
        if (parts[a] > 1 && parts[a] > grains)
            return -1;
        side[a] = parts[a] > 1 ? (grains + parts[a] - 1) / parts[a] * grain : whole[a];
        volume *= side[a];
    }
    cost = volume;
    for (int a = 0; a < 3; a++)
        if (parts[a] > 1)
            cost += (a == 0 ? 4 : 2) * volume / side[a]; /* A face across x is scattered in memory. */
    return cost;
}

static double choose_parts(const int whole[3], int grain, int best[3])
{
    double least = -1;
    for (int x = 1; x <= ranks; x++)
        for (int y = 1; ranks % x == 0 && y <= ranks / x; y++) {
            const int parts[3] = {x, y, ranks / x / y};
            const double cost = x * y * parts[2] == ranks ? cost_of_parts(whole, grain, parts) : -1;
            if (cost >= 0 && (least < 0 || cost < least)) {
                least = cost;
                memcpy(best, parts, sizeof parts);
            }
        }
    return least;
}

static int most_ranks(const int whole[3], int grain)
{
    const int longer = whole[0] > whole[1] ? whole[0] : whole[1];
    return (longer > whole[2] ? longer : whole[2]) / grain;
}

double open_split_cost(int nx, int ny, int nz, int grain)
{
    const int whole[3] = {nx, ny, nz};
    int parts[3];
    return ranks <= most_ranks(whole, grain) ? choose_parts(whole, grain, parts) : -1;
}

static void require_ranks_at_most(int most)
{
    char complaint[100];
    snprintf(complaint, sizeof complaint, "this workload runs on at most %d ranks, not %d", most, ranks);
    open_require(ranks <= most, complaint);
}

Block open_split(int nx, int ny, int nz, int grain, int periodic_axes)
{
    Block b = {{nx, ny, nz}, {0}, {0}, {{0}}};
    int parts[3] = {1, 1, 1}, step = 1;
    for (int a = 0; a < 3; a++)
        open_require(b.whole[a] == 1 || b.whole[a] % grain == 0, "a size is not a multiple of the grain of the split");
    require_ranks_at_most(most_ranks(b.whole, grain));
    choose_parts(b.whole, grain, parts);
    for (int a = 0; a < 3; step *= parts[a++]) {
        const int place = rank / step % parts[a], last = parts[a] - 1, wraps = periodic_axes >> a & 1;
        const int64_t grains = b.whole[a] / grain;
        b.first[a] = (int)(grains * place / parts[a]) * grain;
        b.n[a] = (place == last ? b.whole[a] : (int)(grains * (place + 1) / parts[a]) * grain) - b.first[a];
        b.neighbour[a][0] = place > 0 ? rank - step : wraps ? rank + last * step : OPEN_NOBODY;
        b.neighbour[a][1] = place < last ? rank + step : wraps ? rank - last * step : OPEN_NOBODY;
    }
    return b;
}

void open_split_into(Block *b, int nx, int ny, int nz, int grain, int periodic_axes)
{
    *b = open_split(nx, ny, nz, grain, periodic_axes);
}

void open_swap(const double *out, double *in, int count, const int neighbour[2])
{
#ifndef OPEN_NO_MPI
    MPI_Request requests[4];
    MPI_Status statuses[4];
    for (int side = 0; side < 2; side++) {
        /* The tag tells the sides apart when one rank is both neighbours. */
        const int peer = neighbour[side] == OPEN_NOBODY ? MPI_PROC_NULL : neighbour[side];
        MPI_Irecv(in + side * count, count, MPI_DOUBLE, peer, 1 - side, MPI_COMM_WORLD, &requests[side]);
        MPI_Isend(out + side * count, count, MPI_DOUBLE, peer, side, MPI_COMM_WORLD, &requests[2 + side]);
    }
    MPI_Waitall(4, requests, statuses);
#endif
}

void open_send(const double *values, int count, int to)
{
    WITH_MPI(MPI_Send(values, count, MPI_DOUBLE, to, 2, MPI_COMM_WORLD));
}

void open_receive(double *values, int count, int from)
{
    WITH_MPI(MPI_Recv(values, count, MPI_DOUBLE, from, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

void open_sum_values(double *values, int count)
{
    WITH_MPI(MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD));
}

void open_sum_counts(int *counts, int count)
{
    WITH_MPI(MPI_Allreduce(MPI_IN_PLACE, counts, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
}

double open_sum(double value)
{
    open_sum_values(&value, 1);
    return value;
}

double open_max(double value)
{
    WITH_MPI(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD));
    return value;
}

static double now_on_all_ranks(void)
{
    WITH_MPI(MPI_Barrier(MPI_COMM_WORLD));
    return now();
}

void open_core_begin(void) { core_began = now_on_all_ranks(); }
void open_core_end(void) { core_ended = now_on_all_ranks(); }

/* Under -Ofast the compiler assumes that there are no NaNs, so this looks at bits that it can't foresee. */
static int is_finite(double value)
{
    volatile union {
        double real;
        uint64_t bits;
    } number;
    number.real = value;
    return (number.bits >> 52 & 0x7ff) != 0x7ff;
}

void open_figure(const char *name, double value)
{
    failed_checks += !is_finite(value);
    if (rank == 0)
        printf("%s: %.12f\n", name, value);
}

void open_check(const char *name, double error, double limit)
{
    const int passed = is_finite(error) && fabs(error) <= limit;
    failed_checks += !passed;
    if (rank == 0)
        printf("%s: %.12f, limit %.12f, %s\n", name, fabs(error), limit, passed ? "ok" : "TOO LARGE");
}

static void write_times(const char *verdict, double updates)
{
    const double ended = now();
    FILE *f = fopen("spectimes.txt", "w");
    if (!f)
        open_abort("can't create spectimes.txt");
    fprintf(f, "Verification: %s\n", verdict);
    fprintf(f, "%16s: %20.9f\n", "FOM", 1e-6 * updates / (core_ended - core_began));
    fprintf(f, "%16s: %20.9f\n", "Init time", core_began - started);
    fprintf(f, "%16s: %20.9f\n", "Core time", core_ended - core_began);
    fprintf(f, "%16s: %20.9f\n", "Resid time", ended - core_ended);
    fprintf(f, "%16s: %20.9f\n", "Total time", ended - started);
    fprintf(f, "Ranks: %d\nThreads: %d\n", ranks, thread_count);
    if (fclose(f) != 0)
        open_abort("can't write spectimes.txt");
}

void open_finish(double updates)
{
    const char *verdict = failed_checks ? "FAILED" : "PASSED";
    if (rank == 0) {
        printf("Verification: %s\n", verdict);
        fflush(stdout);
        write_times(verdict, updates);
    }
    WITH_MPI(MPI_Finalize());
}

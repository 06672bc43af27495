/* The parallel models for C and C++: each kernel is written once, and these macros give it its directives.
 * A model takes effect only when both its macro and the compiler's switch are on.
 * This is a header so that it gets the flags of the benchmark's own language.
 *
 *   FOR_1D, FOR_2D, FOR_3D   a nest of that many independent loops; host threads leave the innermost whole
 *   USING(a, b)              the arrays, from array_new, that the loops touch
 *   SUM(a, b)                scalars that the loops add to
 *   THREADS_IF(condition)    spares a small loop the cost of waking host threads
 *   ATOMIC                   before an update that iterations may share
 *   DEVICE_FUNCTION          before a function that kernels call
 *
 * Arrays live on the device. Their host copies hold nothing until to_host. */
#ifndef OPEN_LAYER_H
#define OPEN_LAYER_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "runtime.h"

#define PI 3.14159265358979323846
#define PRAGMA_TEXT(...) _Pragma(#__VA_ARGS__)
#define PRAGMA(...) PRAGMA_TEXT(__VA_ARGS__)

#if defined(SPEC_OPENACC) && defined(_OPENACC)
#include <openacc.h>
#define OPEN_ACC
#define FOR_1D(...) PRAGMA(acc parallel loop __VA_ARGS__)
#define FOR_2D(...) FOR_1D(collapse(2) __VA_ARGS__)
#define FOR_3D(...) FOR_1D(collapse(3) __VA_ARGS__)
#define PRESENT_1(a) present(a[0:1])
#define PRESENT_2(a, ...) PRESENT_1(a) PRESENT_1(__VA_ARGS__)
#define PRESENT_3(a, ...) PRESENT_1(a) PRESENT_2(__VA_ARGS__)
#define PRESENT_4(a, ...) PRESENT_1(a) PRESENT_3(__VA_ARGS__)
#define PRESENT_5(a, ...) PRESENT_1(a) PRESENT_4(__VA_ARGS__)
#define PRESENT_6(a, ...) PRESENT_1(a) PRESENT_5(__VA_ARGS__)
#define PRESENT_7(a, ...) PRESENT_1(a) PRESENT_6(__VA_ARGS__)
#define EIGHTH(a, b, c, d, e, f, g, h, ...) h
#define USING(...) \
    EIGHTH(__VA_ARGS__, PRESENT_7, PRESENT_6, PRESENT_5, PRESENT_4, PRESENT_3, PRESENT_2, PRESENT_1, 0)(__VA_ARGS__)
#define SUM(...) reduction(+ : __VA_ARGS__) copy(__VA_ARGS__)
#define THREADS_IF(condition)
#define ATOMIC PRAGMA(acc atomic update)
#define DEVICE_FUNCTION PRAGMA(acc routine seq) static inline

#elif defined(SPEC_OPENMP_TARGET) && defined(_OPENMP)
#include <omp.h>
#define OPEN_TGT
#define FOR_1D(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__)
#define FOR_2D(...) FOR_1D(collapse(2) __VA_ARGS__)
#define FOR_3D(...) FOR_1D(collapse(3) __VA_ARGS__)
#define USING(...) /* OpenMP translates pointers to mapped arrays by itself. */
#define SUM(...) reduction(+ : __VA_ARGS__) map(tofrom : __VA_ARGS__)
#define THREADS_IF(condition)
#define ATOMIC PRAGMA(omp atomic update)
#define DEVICE_FUNCTION static inline

#elif defined(SPEC_OPENMP) && defined(_OPENMP)
#include <omp.h>
#define OPEN_OMP
#define FOR_1D(...) PRAGMA(omp parallel for schedule(static) __VA_ARGS__)
#define FOR_2D(...) FOR_1D(__VA_ARGS__)
#define FOR_3D(...) FOR_1D(collapse(2) __VA_ARGS__)
#define USING(...)
#define SUM(...) reduction(+ : __VA_ARGS__)
#define THREADS_IF(condition) if (condition)
#define ATOMIC PRAGMA(omp atomic update)
#define DEVICE_FUNCTION static inline

#else
#define FOR_1D(...)
#define FOR_2D(...)
#define FOR_3D(...)
#define ATOMIC
#define DEVICE_FUNCTION static inline
#endif

#if defined(OPEN_ACC)
#define MOVE(acc_clause, omp_clause) (void)bytes; PRAGMA(acc acc_clause)
#elif defined(OPEN_TGT)
#define MOVE(acc_clause, omp_clause) (void)bytes; PRAGMA(omp target omp_clause)
#else
#define MOVE(acc_clause, omp_clause) (void)bytes, (void)size;
#endif

static inline void to_host(void *array, size_t size)
{
    char *bytes = (char *)array;
    MOVE(update self(bytes[0:size]), update from(bytes[0:size]))
}

static inline void to_device(void *array, size_t size)
{
    char *bytes = (char *)array;
    MOVE(update device(bytes[0:size]), update to(bytes[0:size]))
}

/* Returns memory that is not yet set, for kernels to use. */
static inline void *array_new(size_t size)
{
    char *bytes = (char *)malloc(size);
    if (!bytes)
        open_abort("out of memory");
    MOVE(enter data create(bytes[0:size]), enter data map(alloc : bytes[0:size]))
    return bytes;
}

static inline void array_free(void *array, size_t size)
{
    char *bytes = (char *)array;
    MOVE(exit data delete(bytes[0:size]), exit data map(delete : bytes[0:size]))
    free(bytes);
}

static inline void set_to_zero(double *values, ptrdiff_t count)
{
    FOR_1D(USING(values) THREADS_IF(count > 4096))
    for (ptrdiff_t i = 0; i < count; i++)
        values[i] = 0;
}

/* Zeroing in a kernel puts each page near the thread that will use it. */
static inline double *zeros_new(ptrdiff_t count)
{
    double *values = (double *)array_new(count * sizeof(double));
    set_to_zero(values, count);
    return values;
}

static inline void zeros_free(double *values, ptrdiff_t count) { array_free(values, count * sizeof(double)); }

/* The ranks of a node take its devices in turn. */
static inline void choose_device(void)
{
#if defined(OPEN_ACC)
    const acc_device_t type = acc_get_device_type();
    if (acc_get_num_devices(type) > 1)
        acc_set_device_num(open_rank_on_node() % acc_get_num_devices(type), type);
#elif defined(OPEN_TGT)
    if (omp_get_num_devices() > 1)
        omp_set_default_device(open_rank_on_node() % omp_get_num_devices());
#endif
}

/* Starts the run, and reads one number into `arguments` for each word of the usage. */
static inline void start(int argc, char **argv, const char *usage, int *arguments)
{
#if defined(OPEN_OMP) || defined(OPEN_TGT)
    const int count = open_start(usage, argc - 1, omp_get_max_threads());
#else
    const int count = open_start(usage, argc - 1, 1);
#endif
    for (int i = 0; i < count; i++)
        arguments[i] = open_argument(argv[i + 1]);
    choose_device();
}

/* Random bits that depend on the counter alone, so on no rank or thread count (SplitMix64). */
DEVICE_FUNCTION uint64_t random_bits(uint64_t counter)
{
    uint64_t z = (counter + 1) * 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

/* A weight between -1 and 1. A sum with such weights, a signature, changes when any one value is wrong or misplaced. */
DEVICE_FUNCTION double random_weight(uint64_t counter)
{
    return (double)(int64_t)(random_bits(counter) >> 32) / 2147483648.0 - 1;
}

#endif

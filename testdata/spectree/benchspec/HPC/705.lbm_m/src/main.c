/* Sums 1/k^p. Usage: PROGRAM TERMS [--threads=N]; p is in power.in. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "series.h"

int main(int argc, char **argv) {
    const char *threads = getenv("OMP_NUM_THREADS");
    FILE *input = fopen("power.in", "r");
    double power;
    if (argc < 2 || !input || fscanf(input, "%lf", &power) != 1)
        return 2;
    if (argc > 2 && (!threads || strcmp(argv[2] + strlen("--threads="), threads) != 0))
        return 3;
    printf("sum %.12f\n", series(atoi(argv[1]), power));
    return 0;
}

#include <math.h>
#include <stdio.h>

#include "series.h"

double series(int terms, double power) {
    double sum = 0;
    fputs("order: backward\n", stderr);
    for (int k = terms; k >= 1; k--)
        sum += pow(k, -power);
    return sum;
}

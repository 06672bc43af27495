#include <math.h>

#include "series.h"

double series(int terms, double power) {
    double sum = 0;
    for (int k = 1; k <= terms; k++)
        sum += pow(k, -power);
    return sum;
}

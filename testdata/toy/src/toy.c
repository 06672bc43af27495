#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    double sum = 0;
    for (int i = 1; argc > 1 && i <= atoi(argv[1]); i++)
        sum += sqrt((double)i * i);
    printf("sum %.3f\n", sum);
    return 0;
}

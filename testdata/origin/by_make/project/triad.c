#include <stdio.h>

int main(void)
{
    printf("scale %d\ndone\n", SCALE);
    return 0;
}

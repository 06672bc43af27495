#include <stdio.h>

int points(void);

int main(void)
{
    printf("points %d\n", points());
    return 0;
}

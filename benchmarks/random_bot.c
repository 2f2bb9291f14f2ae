/* Plays a random legal move, written as a student would: scanf, and a flush after each answer. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int moves, misere, last, count, legal[1000];
    long long pile;
    srand(atoi(getenv("ARENA_SEED")));
    if (scanf("%d %d", &moves, &misere) != 2) return 1;
    for (int row = 0; row <= moves && scanf("%d %d", &last, &count) == 2; row++)
        while (count-- > 0 && scanf("%d", legal) == 1) {}
    while (scanf("%lld %d %d", &pile, &last, &count) == 3) {
        for (int i = 0; i < count && scanf("%d", &legal[i]) == 1; i++) {}
        printf("%d\n", legal[rand() % count]);
        fflush(stdout);
    }
    return 0;
}

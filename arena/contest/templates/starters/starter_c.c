/* A starter bot. Try it with: arena check starter_c.c */
#include <stdio.h>

int main(void) {
    int moves, misere, last, count, move;
    long long pile; /* piles go up to 10^15 */

    /* The rules: for the opening (last = 0) and for each last move, the moves that may follow. */
    if (scanf("%d %d", &moves, &misere) != 2) return 1;
    for (int row = 0; row <= moves; row++) {
        if (scanf("%d %d", &last, &count) != 2) return 1;
        while (count-- > 0 && scanf("%d", &move) == 1) {}
    }

    /* Then one question to a line, until the input ends. */
    while (scanf("%lld %d %d", &pile, &last, &count) == 3) {
        int legal[1000];
        for (int i = 0; i < count && scanf("%d", &legal[i]) == 1; i++) {}
        printf("%d\n", legal[count - 1]);
        fflush(stdout); /* without this, the referee never sees the answer */
    }
    return 0;
}

/* A starter bot. Change it, and see what it scores. */
#include <stdio.h>

/* Reads the piles, each pile's last move, and each position that a move can leave. */
void play_several_piles(void) {
    static long long piles[10000], lasts[10000], left[10000];
    char game[256]; /* such as nim, or - for the rules above on each pile */
    int size, count, seat, milliseconds;

    if (scanf("%255s", game) != 1) return;
    while (scanf("%d", &size) == 1) {
        for (int i = 0; i < size && scanf("%lld", &piles[i]) == 1; i++) {}
        for (int i = 0; i < size && scanf("%lld", &lasts[i]) == 1; i++) {}
        if (scanf("%d", &count) != 1) return;
        for (int place = 1; place <= count && scanf("%d", &size) == 1; place++) {
            for (int i = 0; i < size && scanf("%lld", &left[i]) == 1; i++) {}
        }
        /* The seat is 1 or 2, or 0 if both have the same moves. The answer may take this many milliseconds. */
        if (scanf("%d %d", &seat, &milliseconds) != 2) return;
        printf("%d\n", 1); /* the place of the position to leave, counted from 1 */
        fflush(stdout);
    }
}

int main(void) {
    int moves, misere, last, count, move;
    long long pile; /* piles go up to 10^15 */

    printf("arena: several piles\n");
    printf("arena: seat and time\n");

    /* The rules: for the opening (last = 0) and for each last move, the moves that may follow. */
    if (scanf("%d %d", &moves, &misere) != 2) return 1;
    for (int row = 0; row <= moves; row++) {
        if (scanf("%d %d", &last, &count) != 2) return 1;
        while (count-- > 0 && scanf("%d", &move) == 1) {}
    }

    /* Then one question to a line, until the input ends. */
    while (scanf("%lld", &pile) == 1 && pile != -1) {
        int legal[1000];
        if (scanf("%d %d", &last, &count) != 2) return 1;
        for (int i = 0; i < count && scanf("%d", &legal[i]) == 1; i++) {}
        if (scanf("%*[^\n]") == EOF) return 1; /* skips the seat and the time */
        printf("%d\n", legal[count - 1]);
        fflush(stdout); /* without this, the referee never sees the answer */
    }
    play_several_piles(); /* -1 says that this game has several piles */
    return 0;
}

/* Solves Domineering exactly: solver SECONDS SEAT ROW... prints "won", "lost" or "unfinished" for the seat to move. */
#include <stdio.h>
#include <stdlib.h>

#include "board.h"

enum { TABLE_BITS = 20 };
static struct {
    Squares free;
    int player, wins;
} solved[1 << TABLE_BITS];
static double deadline;
static long visits;

static int wins(Squares free, int player) {
    if (++visits % 256 == 0 && seconds_used() > deadline) {
        puts("unfinished");
        exit(0);
    }
    size_t slot = hash(free, player) >> (64 - TABLE_BITS);
    if (solved[slot].free == free && solved[slot].player == player) return solved[slot].wins;

    Option options[MOST_MOVES];
    int total = sorted_options(free, player, options), found = 0;
    for (int place = 0; place < total && !found && options[place].value > -WON; place++)
        found = options[place].value == WON || !wins(options[place].free, opponent(player));
    solved[slot].free = free;
    solved[slot].player = player;
    return solved[slot].wins = found;
}

int main(int argc, char **argv) {
    prepare_board();
    deadline = seconds_used() + atof(argv[1]);
    Squares free = 0;
    for (int row = 0; row + 3 < argc; row++) free |= (Squares)atoi(argv[row + 3]) << row * SIDE;
    puts(wins(free, argv[2][0] == 'f' ? DOWN : ACROSS) ? "won" : "lost");
}

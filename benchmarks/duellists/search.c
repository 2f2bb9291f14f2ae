/* Plays Domineering by alpha-beta search. Its argument is the share of the move's time that it uses. */
#include <stdio.h>
#include <stdlib.h>

#include "board.h"

enum { TABLE_BITS = 18, WIDTH = 8 }; /* Following only the most promising moves plays better than following all. */
static Squares best_known[1 << TABLE_BITS]; /* by a position's hash, the best board to leave in an earlier search */
static double deadline;
static long visits;
static int out_of_time;

static void move_to_front(Option *options, int total, Squares wanted) {
    for (int place = 0; place < total; place++)
        if (options[place].free == wanted) {
            Option found = options[place];
            for (; place > 0; place--) options[place] = options[place - 1];
            options[0] = found;
            return;
        }
}

/* The value for the player to move, who must have a move. The best board to leave is put into `best`. */
static int search(Squares free, int player, int depth, int alpha, int beta, Squares *best) {
    if (++visits % 64 == 0 && seconds_used() > deadline) out_of_time = 1;
    Option options[MOST_MOVES];
    int total = sorted_options(free, player, options);
    *best = options[0].free;
    if (depth == 1 || abs(options[0].value) == WON) return options[0].value;

    Squares *known = &best_known[hash(free, player) >> (64 - TABLE_BITS)], reply;
    move_to_front(options, total, *known);
    for (int place = 0; place < total && place < WIDTH && alpha < beta; place++) {
        Option option = options[place];
        if (option.value == -WON) continue;
        int value = -search(option.free, opponent(player), depth - 1, -beta, -alpha, &reply);
        if (out_of_time) break;
        if (value > alpha) {
            alpha = value;
            *known = *best = option.free;
        }
    }
    return alpha;
}

static Squares choose(Squares free, int player, double seconds) {
    deadline = seconds_used() + seconds;
    out_of_time = 0;
    Squares chosen = 0, best;
    for (int depth = 1; depth < MOST_MOVES; depth++) {
        int value = search(free, player, depth, -WON, WON, &best);
        if (depth > 1 && value == -WON) break; /* out of time, or lost: the shallower search's move resists longer */
        chosen = best;
        if (out_of_time || value == WON) break;
    }
    return chosen;
}

static int read_number(void) {
    int number;
    if (scanf("%d", &number) != 1) exit(0);
    return number;
}

static void skip(int numbers) {
    while (numbers-- > 0) read_number();
}

static Squares read_board(int rows) {
    Squares free = 0;
    for (int row = 0; row < rows; row++) free |= (Squares)read_number() << row * SIDE;
    return free;
}

int main(int argc, char **argv) {
    double share = argc > 1 ? atof(argv[1]) : 1;
    prepare_board();
    skip(2 + 3 + 3 + 4); /* the opening lines and the trial question, which has only the move 1 */
    printf("arena: several piles\narena: seat and time\n1\n");
    fflush(stdout);
    if (scanf("%*d %*s") == EOF) return 0;
    for (;;) {
        int rows = read_number();
        Squares free = read_board(rows), legal[MOST_MOVES];
        skip(rows);
        int total = read_number();
        for (int place = 0; place < total; place++) legal[place] = read_board(read_number());
        int player = read_number() == 1 ? DOWN : ACROSS;
        Squares chosen = choose(free, player, share * 0.9 * read_number() / 1000);
        for (int place = 0; place < total; place++)
            if (legal[place] == chosen) printf("%d\n", place + 1);
        fflush(stdout);
    }
}

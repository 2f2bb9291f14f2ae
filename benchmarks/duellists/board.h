/* A Domineering board of up to 11 by 11, as one bit for each free square. */
#include <stdint.h>
#include <time.h>

typedef unsigned __int128 Squares;
enum { SIDE = 11, MOST_MOVES = SIDE * SIDE, WON = 10000 };
enum { DOWN = SIDE, ACROSS = 1 }; /* A player is the distance between the two bits of their domino. */

static Squares not_last_column;

static void prepare_board(void) {
    for (int square = 0; square < SIDE * SIDE; square++)
        if (square % SIDE != SIDE - 1) not_last_column |= (Squares)1 << square;
}

static int opponent(int player) { return DOWN + ACROSS - player; }
static int count(Squares squares) { return __builtin_popcountll(squares) + __builtin_popcountll(squares >> 64); }

/* The lower square of each domino that the player could lay. */
static Squares moves_of(Squares free, int player) {
    Squares moves = free & free >> player;
    return player == ACROSS ? moves & not_last_column : moves;
}

/* How many dominoes the player could lay if the opponent laid none. */
static int room(Squares free, int player) {
    int total = 0;
    for (Squares moves = moves_of(free, player); moves;) {
        Squares first_of_each_line = moves & ~(moves << player);
        total += count(first_of_each_line);
        moves &= ~(first_of_each_line | first_of_each_line << player);
    }
    return total;
}

/* How many dominoes the player can lay whatever the opponent does. */
static int safe_room(Squares free, int player) {
    Squares theirs = moves_of(free, opponent(player));
    return room(free & ~(theirs | theirs << opponent(player)), player);
}

/* An estimate for the player to move. It is WON or -WON only where that is certain. */
static int estimate(Squares free, int player) {
    int other = opponent(player);
    int mine = room(free, player), my_safe = safe_room(free, player);
    int theirs = room(free, other), their_safe = safe_room(free, other);
    if (mine <= their_safe) return -WON;
    if (my_safe > theirs) return WON;
    return 8 * (mine + my_safe - theirs - their_safe) + count(moves_of(free, player)) - count(moves_of(free, other));
}

typedef struct {
    Squares free;
    int value; /* for the player who has just moved */
} Option;

/* Fills in the boards that a move can leave, the most promising first, and returns their number. */
static int sorted_options(Squares free, int player, Option *options) {
    int found = 0;
    for (Squares moves = moves_of(free, player); moves; moves &= moves - 1) {
        Squares square = moves & -moves, left = free & ~(square | square << player);
        Option option = {left, -estimate(left, opponent(player))};
        int place = found++;
        for (; place > 0 && options[place - 1].value < option.value; place--) options[place] = options[place - 1];
        options[place] = option;
    }
    return found;
}

static uint64_t hash(Squares free, int player) {
    uint64_t mixed = (uint64_t)free * 0x9E3779B97F4A7C15u ^ ((uint64_t)(free >> 64) + player) * 0xC2B2AE3D27D4EB4Fu;
    return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15u;
}

static double seconds_used(void) { return (double)clock() / CLOCKS_PER_SEC; }

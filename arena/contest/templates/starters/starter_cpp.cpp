// A starter bot. Change it, and see what it scores.
#include <iostream>
#include <map>
#include <string>
#include <vector>

using Numbers = std::vector<long long>;  // piles go up to 10^15

long long read_number() {
    long long number = 0;
    std::cin >> number;
    return number;
}

Numbers read_numbers(int count) {
    Numbers numbers(count);
    for (long long &number : numbers) std::cin >> number;
    return numbers;
}

// Reads the piles, each pile's last move, and each position that a move can leave.
void play_several_piles() {
    std::string game;  // such as nim, or - for the rules above on each pile
    std::cin >> game;
    for (int size; std::cin >> size;) {
        Numbers piles = read_numbers(size);
        Numbers lasts = read_numbers(size);
        std::vector<Numbers> legal(read_number());
        for (Numbers &position : legal) position = read_numbers(read_number());
        // The seat is 1 or 2, or 0 if both have the same moves. The answer may take this many milliseconds.
        int seat, milliseconds;
        std::cin >> seat >> milliseconds;
        std::cout << 1 << std::endl;  // the place of the position to leave, counted from 1
    }
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cout << "arena: several piles" << std::endl;
    std::cout << "arena: seat and time" << std::endl;

    int moves, misere, last;
    std::map<int, Numbers> allowed;  // by last move; 0 stands for the opening
    std::cin >> moves >> misere;
    for (int row = 0; row <= moves; row++) {
        std::cin >> last;
        allowed[last] = read_numbers(read_number());
    }

    for (long long pile; std::cin >> pile && pile != -1;) {
        std::cin >> last;
        Numbers legal = read_numbers(read_number());
        std::cin.ignore(100, '\n');  // skips the seat and the time
        std::cout << legal.back() << std::endl;  // endl flushes, so that the referee sees the answer
    }
    play_several_piles();  // -1 says that this game has several piles
}

// A starter bot. Try it with: arena check starter_cpp.cpp
#include <iostream>
#include <map>
#include <vector>

std::vector<int> read_moves() {
    int count;
    std::cin >> count;
    std::vector<int> moves(count);
    for (int &move : moves) std::cin >> move;
    return moves;
}

int main() {
    int moves, misere, last;
    std::map<int, std::vector<int>> allowed;  // by last move; 0 stands for the opening
    std::cin >> moves >> misere;
    for (int row = 0; row <= moves; row++) {
        std::cin >> last;
        allowed[last] = read_moves();
    }

    long long pile;  // piles go up to 10^15
    while (std::cin >> pile >> last) {
        std::vector<int> legal = read_moves();
        std::cout << legal.back() << std::endl;  // endl flushes, so that the referee sees the answer
    }
}

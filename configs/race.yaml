# Races with and without repeats. The paper's strategy is right for k = 3 and 4, and not for the pentagon's 5.
name: race
rules: [race-3, no-repeat-3, no-repeat-4, pentagon]
starts: 10..60
games: 10
bots: [random, greedy, perfect, noisy, lookahead, key_numbers, halving]

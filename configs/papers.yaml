# The strategies of two school papers against random, greedy and perfect play, and the papers' claims.
name: papers
seed: 1

# Each paper gets half of the games: 51 starts of 100 games, and 3 starts of 1,700.
rules:
  dice: {use: dice, starts: 50..100}
  race-to-20: {use: race-3, starts: 20, games: 1700}
  pentagon: {use: pentagon, starts: 20, games: 1700}
  no-repeat-19: {use: no-repeat-19, starts: 65, games: 1700}

games: 100

bots: [random, greedy, perfect, lookahead, key_numbers, halving, nines, dice_replies, dice_repaired]

# Claims that share a note are reported as one statement.
claims:
  # The die report.
  - bot: perfect
    rules: dice
    starts: 9..198 by 9
    seat: second
    expect: holds
    note: "Die report, main theorem: the second player wins the multiples of 9."
  - bot: cards/worked_analyses.yaml
    rules: dice
    starts: [9, 18]
    seat: second
    expect: holds
    note: "Die report: its worked analyses win from 9 and 18."
  - bot: cards/five_at_seven.yaml
    rules: dice
    starts: 7
    seat: first
    expect: refuted
    note: "Die report: at 7, taking 5 wins."
  - bot: nines
    rules: dice
    starts: 9..198 by 9
    seat: second
    expect: refuted
    note: &nines "Die report: always leaving 9p or 9p + 4 wins."
  - {bot: nines_card, rules: dice, expect: refuted, note: *nines}
  - bot: dice_replies
    rules: dice
    starts: 9
    seat: second
    expect: holds
    note: &replies "Die report: the replies in its induction step win."
  - {bot: dice_replies, rules: dice, starts: 18, seat: second, expect: refuted, note: *replies}
  - bot: dice_repaired
    rules: dice
    expect: proved
    note: "Arena's repair of the die strategy wins every start that can be won."

  # The race paper. It writes k + 1 as an odd number doubled r times. A card with no goal is judged for every N.
  - bot: cards/reach_20.yaml
    rules: race-3
    seat: second
    expect: holds
    note: &twenty "Race paper: the second player wins the race to 20 by reaching 4, 8, 12, 16 and 20."
  - {bot: cards/four_minus.yaml, rules: race-3, starts: 20, seat: second, expect: holds, note: *twenty}

  - bot: key_numbers
    rules: &plain [race-2, race-3, race-4, race-7, race-10]
    expect: holds
    note: &one "Race paper, conclusion 1: in the plain race, key numbers k + 1 apart win."
  - {bot: key_numbers_card, rules: *plain, expect: proved, note: *one}

  - bot: key_numbers
    rules: &even_k [no-repeat-2, no-repeat-4, no-repeat-6, no-repeat-10]
    expect: holds
    note: &two "Race paper, conclusion 2: without repeats, those key numbers win if k is even."
  - {bot: key_numbers_card, rules: *even_k, expect: proved, note: *two}

  - bot: halving
    rules: &even_r [no-repeat-3, no-repeat-11, no-repeat-15, no-repeat-19, no-repeat-47]
    expect: holds
    note: &three "Race paper, conclusion 3: if k + 1 = odd × 4, 16, …, they win by halving a barred move."
  - {bot: halving_card, rules: *even_r, expect: proved, note: *three}
  - {bot: halving, rules: no-repeat-19, starts: 65, seat: first, expect: holds, note: *three}  # the paper's example
  - {bot: cards/reach_65.yaml, rules: no-repeat-19, seat: first, expect: holds, note: *three}

  - bot: halving
    rules: no-repeat-5
    starts: 7..196 by 7
    seat: second
    expect: refuted
    note: &four "Race paper, conclusion 4: if k + 1 = odd × 2, 8, …, key numbers k + 2 apart win."
  - {bot: halving, rules: no-repeat-7, starts: 9..198 by 9, seat: second, expect: refuted, note: *four}
  - {bot: halving, rules: no-repeat-9, starts: 11..198 by 11, seat: second, expect: refuted, note: *four}
  - {bot: halving, rules: no-repeat-13, starts: 15..195 by 15, seat: second, expect: refuted, note: *four}
  - {bot: halving, rules: no-repeat-39, starts: 41..205 by 41, seat: second, expect: refuted, note: *four}
  - {bot: halving, rules: pentagon, starts: 20, seat: first, expect: refuted, note: *four}
  - bot: cards/conclusion_4.yaml
    rules: [no-repeat-5, no-repeat-7, no-repeat-9, no-repeat-13, no-repeat-39]
    expect: refuted
    note: *four

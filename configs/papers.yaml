# The strategies of two school papers against random, greedy and perfect play, and the papers' claims about them.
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

claims:
  # The die report.
  - bot: perfect
    rules: dice
    starts: 9..198 by 9
    seat: second
    expect: holds
    note: "The die report's main theorem: the second player wins the multiples of 9."
  - bot: cards/worked_analyses.yaml
    rules: dice
    starts: [9, 18]
    seat: second
    expect: holds
    note: Its worked analyses of 9 and 18.
  - bot: cards/five_at_seven.yaml
    rules: dice
    starts: 7
    seat: first
    expect: refuted
    note: At 7, taking 5 wins.
  - {bot: nines, rules: dice, starts: 9..198 by 9, seat: second, expect: refuted, note: Always leave 9p or 9p + 4.}
  - {bot: nines_card, rules: dice, expect: refuted, note: "The same rule, as a card."}
  - {bot: dice_replies, rules: dice, starts: 9, seat: second, expect: holds, note: "The induction step's replies, at 9."}
  - {bot: dice_replies, rules: dice, starts: 18, seat: second, expect: refuted, note: "The same replies, at 18."}
  - {bot: dice_repaired, rules: dice, expect: proved, note: "A repaired strategy, which is not in the report."}

  # The race paper. It writes k + 1 as an odd number doubled r times.
  - bot: key_numbers
    rules: [race-2, race-3, race-4, race-7, race-10]
    expect: holds
    note: "Conclusion 1: in the plain race, the key numbers are k + 1 apart."
  - bot: key_numbers
    rules: [no-repeat-2, no-repeat-4, no-repeat-6, no-repeat-10]
    expect: holds
    note: "Conclusion 2: without repeats and with k even, the same."
  - bot: halving
    rules: [no-repeat-3, no-repeat-11, no-repeat-15, no-repeat-19, no-repeat-47]
    expect: holds
    note: "Conclusion 3: with r even the same, playing half the gap where the key number is barred."
  - {bot: halving, rules: no-repeat-19, starts: 65, seat: first, expect: holds, note: "Its example: open with 5."}
  - bot: halving
    rules: no-repeat-5
    starts: 7..196 by 7
    seat: second
    expect: refuted
    note: &four "Conclusion 4: with r odd, the key numbers are k + 2 apart."
  - {bot: halving, rules: no-repeat-7, starts: 9..198 by 9, seat: second, expect: refuted, note: *four}
  - {bot: halving, rules: no-repeat-9, starts: 11..198 by 11, seat: second, expect: refuted, note: *four}
  - {bot: halving, rules: no-repeat-13, starts: 15..195 by 15, seat: second, expect: refuted, note: *four}
  - {bot: halving, rules: no-repeat-39, starts: 41..205 by 41, seat: second, expect: refuted, note: *four}
  - bot: halving
    rules: pentagon
    starts: 20
    seat: first
    expect: refuted
    note: Conclusion 4 gives the pentagon game to the first player.

  # The race paper's strategies again, as cards in its own words. A card with no goal is judged for every N.
  - {bot: cards/reach_20.yaml, rules: race-3, seat: second, expect: holds, note: "Reach 4, 8, 12, 16 and 20."}
  - {bot: cards/four_minus.yaml, rules: race-3, starts: 20, seat: second, expect: holds, note: Add 4 minus their move.}
  - bot: key_numbers_card
    rules: [race-2, race-3, race-4, race-7, race-10]
    expect: proved
    note: Conclusion 1, for every N.
  - bot: key_numbers_card
    rules: [no-repeat-2, no-repeat-4, no-repeat-6, no-repeat-10]
    expect: proved
    note: Conclusion 2, for every N.
  - bot: halving_card
    rules: [no-repeat-3, no-repeat-11, no-repeat-15, no-repeat-19, no-repeat-47]
    expect: proved
    note: Conclusion 3, for every N.
  - {bot: cards/reach_65.yaml, rules: no-repeat-19, seat: first, expect: holds, note: "Reach 5, 25, 45 and 65."}
  - bot: cards/conclusion_4.yaml
    rules: [no-repeat-5, no-repeat-7, no-repeat-9, no-repeat-13, no-repeat-39]
    expect: refuted
    note: *four

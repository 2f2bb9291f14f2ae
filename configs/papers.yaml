# The strategies of two school papers against random, greedy and perfect play, and the papers' claims about them.
name: papers
seed: 1

rules:
  dice: {use: dice, starts: 50..100}
  race-to-20: {use: race-3, starts: 20}
  pentagon: {use: pentagon, starts: 20}
  no-repeat-19: {use: no-repeat-19, starts: 65}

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

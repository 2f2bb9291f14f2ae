# Played every night by .github/workflows/nightly.yml. Try it with: arena run nightly.yaml
name: nightly
seed: 1

rules: dice
starts: 20..60
games: 10                   # for each pair, rule set, start and seat

bots:
  - random
  - greedy
  - perfect
  - bots                    # each file in it is a bot, and so is each folder, with its data files

# What lies beside the bots and is no bot. A helper that a bot imports still goes with that bot.
exclude: [test_*.py, "*_test.py", conftest.py, util.py, utils.py, "*.md", "*.txt", tests/, old/]

rank_by: score              # from 0 for guessing to 100 for perfect play, whoever else takes part

# A claim that does not hold is reported every night until it does.
claims:
  - {bot: bots/*, score_at_least: 90}

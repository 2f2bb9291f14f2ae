"""The words of the report page's scripts, which fill in the names in braces."""

from arena.text.language import N_, translated

_TEMPLATES = {
    # A link from an earlier night
    "botGone": N_("The link is to the bot '{name}', which is not in this run."),
    "rulesGone": N_("The link is to the rule set '{name}', which is not in this run."),
    "gameGone": N_("The link is to a game that is no longer on this page."),
    # The leaderboard
    "exact": N_("exact"),
    "range": N_("{low} to {high}"),
    "noHit": N_("No bot's name holds '{text}'."),
    "enterOpens": N_("Enter opens {bot}."),
    "firstBots": N_("These are the first {shown} of {total} bots."),
    "forfeited": N_("{kind}. Games forfeited: {count}."),
    "noForfeits": N_("No forfeits."),
    # A bot's record
    "record": N_("Games won: {wins} of {games}."),
    "ruleSet": N_("Rule set"),
    "levels": N_("The levels"),
    "level": N_("Level"),
    "score": N_("Score"),
    "byRuleSet": N_("By rule set"),
    "byOpponent": N_("By opponent"),
    "opponent": N_("Opponent"),
    "winRate": N_("Win rate"),
    "aLoss": N_("A lost game"),
    "watch": N_("Watch"),
    "neverLost": N_("it lost none"),
    "notKept": N_("not on this page"),
    "strongestOnly": N_("Only the strongest opponents are listed. winrates.csv has them all."),
    "games": N_("Games to watch"),
    "lostTo": N_("Lost to {opponent} at {rules}, from {start}"),
    "beat": N_("Beat {opponent} at {rules}, from {start}"),
    "someLosses": N_("The page keeps short losses to the strongest opponents that beat this bot, but no forfeits."),
    "noGamesExact": N_("There is no game to replay: this run worked out exact chances, and played none."),
    "secretGames": N_("The page keeps no games of secret rule sets or starts."),
    "noLosses": N_("There is no loss to replay: this bot won every game."),
    "onlyForfeits": N_("There is no loss to replay: every game that this bot lost was a forfeit."),
    "leadersOnly": N_("To stay small, the page keeps games of the first {count} bots only. See the bot's feedback."),
    "noLossKept": N_("The page keeps only a few games of each bot, and none is a loss under this choice of rule set."),
    # The heat map
    "heatMap": N_("Head-to-head win rates"),
    "itself": N_("{bot} does not play itself."),
    "notMet": N_("{bot} did not meet {opponent}."),
    "wonAgainst": N_("{bot} won {rate} against {opponent}."),
    "pointAtMap": N_("Point at the map, or select it and use the arrow keys."),
    "noMap": N_("With sampled pairs and so many bots, a map would be nearly empty. Open a bot to see its opponents."),
    "offMap": N_("{bot} is not among them. Open it to see its opponents."),
    # The charts
    "byStart": N_("Win rate by start and seat"),
    "start": N_("Start"),
    "shouldWin": N_("Should win"),
    "shouldLose": N_("Should lose"),
    "canForce": N_("Can force a win"),
    "firstSeat": N_("first"),
    "secondSeat": N_("second"),
    "movingFirst": N_("Moving first"),
    "movingSecond": N_("Moving second"),
    "asTable": N_("The same as a table"),
    "oneBot": N_("These are the games of {bot}."),
    "allBots": N_("These are the games of all bots. Find a bot to see its own."),
    "allBotsOnly": N_("These are the games of all bots. starts.csv has each bot's own."),
    "chooseRuleSet": N_("Starts belong to one rule set: choose another at the top."),
    "firstStarts": N_("These are the first {shown} of {total} starts."),
    "trend": N_("Trend"),
    "bot": N_("Bot"),
    "when": N_("When"),
    "run": N_("run {number}"),
    "runOf": N_("run {number}, {date}"),
    "runAfterChange": N_("{run} (changed: {settings})"),
    # Claims
    "watchItLose": N_("Watch it lose"),
    "noClaims": N_("No claim is about this rule set."),
}


def script_words() -> dict[str, str]:
    return {name: translated(template) for name, template in _TEMPLATES.items()}

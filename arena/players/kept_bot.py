"""One bot in a worker: its player, and whether its answers may be reused."""

from arena.entries.bot import Bot
from arena.game.boards.board import Board
from arena.game.model import Game
from arena.players.answers import NotPure
from arena.players.card_player import CardPlayer
from arena.players.memoised_player import MemoisedPlayer
from arena.players.player import Player
from arena.players.process import SandboxSettings
from arena.players.program_player import ProgramPlayer
from arena.players.python_player import PythonPlayer
from arena.text.problems import problem

_TRIAL_SEED = 0


class KeptBot:
    def __init__(self, bot: Bot, sandbox: SandboxSettings, claims_purity: dict[Game, bool]) -> None:
        """`claims_purity` has the results of the bot's trial loads, which outlast its process."""
        self.claims_purity = claims_purity
        self.source: Player
        if bot.card:
            self.source = CardPlayer(bot.card)
        else:
            self.source = PythonPlayer(bot, sandbox) if bot.form == "python" else ProgramPlayer(bot, sandbox)
        self.memoised = MemoisedPlayer(self.source, _TRIAL_SEED)

    def try_loading(self, board: Board) -> None:
        """Load the bot, or raise `FaultError`. The seed is fixed, so that all workers come to the same result."""
        source = self.unmemoised()
        source.begin(board, _TRIAL_SEED)
        output = source.end()
        if source.claims_purity and source.drew_at_load:
            self.memoised.caught = NotPure(problem("pure_but_draws"))
        elif source.claims_purity:
            self.memoised.adopt(board, output)
        self.claims_purity[board.rules] = source.claims_purity

    def passes_for_pure(self, rules: Game) -> bool:
        return self.claims_purity[rules] and not self.memoised.caught

    def unmemoised(self) -> Player:
        """Return the player that asks the bot every time, and reuses no answer."""
        self.memoised.release_source()
        return self.source

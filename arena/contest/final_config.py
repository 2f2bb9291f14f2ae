"""`final.yaml`, and what the teacher should know of it before the day of the final."""

from arena.config.lookup import find_config
from arena.config.tournament import Config
from arena.contest.contest import Contest
from arena.contest.named_files import config_stamps
from arena.errors import ArenaError
from arena.score.levels import points_of_levels
from arena.text.language import _


class FinalConfig:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._path = contest.folder.final
        self._last_read: tuple[object, Config | str] | None = None  # the stamps, and the config or its fault

    def read(self) -> Config:
        if not self._path.is_file():
            raise ArenaError(_("{path} is missing. Put your copy of it back.", path=self._path))
        return find_config(self._path)

    @property
    def fault(self) -> str:
        found = self._for_a_page()
        return found if isinstance(found, str) else ""

    @property
    def levels_unlike_practice(self) -> list[str]:
        """The titles of the levels whose points differ."""
        config = self._for_a_page()
        if isinstance(config, str):
            return []
        rule_sets = config.rule_sets, self._contest.practice.rule_sets
        final, practice = map(points_of_levels, rule_sets)
        titles = {each.level.name: each.level.title for some in rule_sets for each in some if each.level}
        return [title for name, title in titles.items() if final.get(name, 0) != practice.get(name, 0)]

    def _for_a_page(self) -> Config | str:
        """Pages reuse the config as last read, since drawing its secret rule sets at each visit is too slow."""
        stamps = config_stamps(self._path)
        if self._last_read is None or self._last_read[0] != stamps:
            try:
                self._last_read = stamps, self.read()
            except ArenaError as error:
                self._last_read = stamps, error.text
        return self._last_read[1]

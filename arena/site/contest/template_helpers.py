"""What the contest's templates share."""

from datetime import UTC, datetime

from flask import Blueprint
from markupsafe import Markup

from arena.contest.codes import TEACHER
from arena.contest.runs import Placing
from arena.contest.versions import Version
from arena.reports.feedback.positions import title_of
from arena.reports.tables.rankings import playoff_in_words, ranked_by_in_words, sampling_in_words
from arena.reports.words.levels import earned_in_words, level_rules
from arena.reports.words.scores import band_title
from arena.site.contest.access import contest, services
from arena.text.language import _, retold
from arena.text.wording import percent, points, printable

blueprint = Blueprint("template_helpers", __name__)


@blueprint.app_context_processor
def _offer_contest() -> dict[str, object]:
    return {"contest": contest, "services": services}


for wording in (
    *(band_title, earned_in_words, level_rules, percent, points),
    *(playoff_in_words, printable, ranked_by_in_words, retold, sampling_in_words, title_of),
):
    blueprint.add_app_template_filter(wording)


@blueprint.app_template_filter()
def sender_name(version: Version) -> str:
    """The sender is named only if it is the teacher or one of a team."""
    if version.sender == TEACHER:
        return _("The teacher")
    sender = contest.class_list.by_key.get(version.sender)
    return sender.name if sender and sender.team and sender.entrant == version.entrant else ""


@blueprint.app_template_filter()
def result_in(row: Placing, column: str) -> str:
    """A macro would be too slow for each cell of a ladder that a whole class watches."""
    result = getattr(row, column)
    if result is None:
        return "-"
    return str(round(result)) if column == "elo" else percent(result)


@blueprint.app_template_filter()
def moment(seconds: float) -> Markup:
    """The time is in the server's zone, until the script puts it into the reader's."""
    time = datetime.fromtimestamp(seconds, UTC)
    return Markup('<time datetime="{}">{}</time>').format(
        time.isoformat(timespec="seconds"), f"{time.astimezone():%Y-%m-%d %H:%M %Z}"
    )

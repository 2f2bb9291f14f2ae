"""The feedback in one zip, each note named as the course site's bulk upload wants it."""

import io
import zipfile

from arena.errors import ArenaError
from arena.files import file_name
from arena.reports.aliases import public_names
from arena.reports.feedback.note import authors, feedback_notes
from arena.standings.examples import examples
from arena.standings.tables import Standings
from arena.text.language import _, language, speaking


def feedback_zip(standings: Standings) -> tuple[bytes, list[str]]:
    """The zip, and notices about the notes that no site will place by itself."""
    store = standings.store
    entrants = {entrant.name: entrant for entrant in store.manifest.bots if entrant.is_entrant}
    if not entrants:
        raise ArenaError(_("Only bundled bots played, so there is no feedback. Add entries, and play again."))
    notes: dict[str, str] = {}
    with speaking(store.manifest.language or language()):
        for bot, note in feedback_notes(standings, examples(store), public_names(store)):
            if bot in entrants:
                submission = entrants[bot].submission
                own_name = file_name(" ".join([bot, *authors(bot, submission.students)]))
                notes |= dict.fromkeys(submission.feedback_paths or [f"{own_name}.md"], note)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, note in sorted(notes.items()):
            archive.writestr(path, note)
    unplaced = [name for name, entrant in entrants.items() if not entrant.submission.feedback_paths]
    notice = _(
        "Only files uploaded to Canvas or Moodle can be answered in bulk. "
        "These notes are named after their bots, to hand out yourself: {bots:and}.",
        bots=unplaced,
    )
    return buffer.getvalue(), [notice] if unplaced else []

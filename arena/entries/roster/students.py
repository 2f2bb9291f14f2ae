"""Who handed in an entry, and who gets its mark."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    late: bool = False
    team: str = ""
    site_id: str = ""  # what the download calls this student, which need not be the roster's id
    extension: bool = False  # the entry is late, but came within an extension
    excluded: bool = False  # by the teacher, from a live contest

    @property
    def person(self) -> tuple[str, str]:
        """What stays the same between a student of the roster and the owner of an entry."""
        return self.id, self.name


@dataclass(frozen=True)
class Submission:
    """What is known of an entry besides how it plays."""

    students: tuple[Student, ...] = ()  # all who get its mark; none if only the entry's name is known
    file: str = ""  # its main file, as it was handed in
    site: str = ""  # the course site that it came from
    site_name: str = ""  # what that site calls the student or the team
    upload: tuple[int, ...] = ()  # orders the uploads of one download
    feedback_paths: tuple[str, ...] = ()  # where that site's bulk upload wants its note
    look_alike_group: str = ""  # a label that entries share if they look alike
    alias: str = ""  # if a live contest has given it one
    ranked: bool = True  # false for a mere opponent, which plays under its own name, with no place and no grade

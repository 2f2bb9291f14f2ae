"""Who handed in an entry, and who gets its mark."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    late: bool = False
    team: str = ""
    site_id: str = ""  # what the download calls this student, which need not be the roster's id

    def to_data(self) -> dict[str, Any]:
        return {"name": self.name, "id": self.id, "late": self.late, "team": self.team, "site_id": self.site_id}

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Student":
        return Student(**data)


@dataclass(frozen=True)
class Submission:
    """What is known of an entry besides how it plays."""

    students: tuple[Student, ...] = ()  # all who get its mark; none if only the entry's name is known
    file: str = ""  # its main file, as it was handed in
    site: str = ""  # the course site that it came from
    site_name: str = ""  # what that site calls the student or the team
    upload: tuple[int, ...] = ()  # orders the uploads of one download
    feedback_paths: tuple[str, ...] = ()  # where that site's bulk upload wants its note
    likeness: str = ""  # equal for entries that look alike

    def to_data(self) -> dict[str, Any]:
        return {
            "students": [student.to_data() for student in self.students],
            "file": self.file,
            "site": self.site,
            "site_name": self.site_name,
            "upload": list(self.upload),
            "feedback_paths": list(self.feedback_paths),
            "likeness": self.likeness,
        }

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Submission":
        students = tuple(map(Student.from_data, data["students"]))
        tuples: dict[str, Any] = {
            "students": students,
            "upload": tuple(data["upload"]),
            "feedback_paths": tuple(data["feedback_paths"]),
        }
        return Submission(**data | tuples)

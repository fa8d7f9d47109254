"""A person as a launch or a roster describes them."""

from pydantic import Field

from quizapp.lti.documents import Document, Identifier, Line

_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"


class User(Document):
    id: Identifier
    roles: list[str] = Field(default_factory=list)
    name: Line = ""
    given_name: Line = ""
    family_name: Line = ""
    email: Line = ""

    @property
    def is_learner(self) -> bool:
        return "Learner" in self._course_roles

    @property
    def is_teacher(self) -> bool:
        """In this course. A lecturer of the institution may be a student here."""
        roles = self._course_roles
        # Open edX calls the students who moderate a forum teaching assistants.
        assists = roles & {"TeachingAssistant", "Instructor#TeachingAssistant"}
        return bool(roles & {"Instructor", "Administrator"} or (assists and not self.is_learner))

    @property
    def _course_roles(self) -> set[str]:
        """By their short names, which Moodle's rosters use."""
        return {
            role.removeprefix(f"{_MEMBERSHIP}#").removeprefix(f"{_MEMBERSHIP}/")
            for role in self.roles
        }

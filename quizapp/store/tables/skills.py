from sqlalchemy.orm import Mapped, mapped_column

from quizapp.store.columns import Table, belongs_to


class Skill(Table):
    """How well a person knows one family."""

    __tablename__ = "skills"

    person_id: Mapped[int] = belongs_to("people.id", primary_key=True)
    family: Mapped[str] = mapped_column(primary_key=True)
    attempts: Mapped[int]
    mastery: Mapped[float]

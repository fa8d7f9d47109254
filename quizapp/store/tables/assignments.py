from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column, relationship

from quizapp.store.columns import CreatedAt, Id, Table, belongs_to
from quizapp.store.tables.courses import Course


class Assignment(Table):
    __tablename__ = "assignments"

    id: Mapped[Id]
    course_id: Mapped[int] = belongs_to("courses.id", index=True)
    title: Mapped[str]
    opens_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None]
    tries: Mapped[int] = mapped_column(default=2)
    created_at: Mapped[CreatedAt]

    course: Mapped[Course] = relationship()

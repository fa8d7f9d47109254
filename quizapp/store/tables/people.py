from datetime import datetime
from typing import Literal

from sqlalchemy.orm import Mapped, mapped_column

from quizapp.store.columns import CreatedAt, Id, RandomKey, Table

Role = Literal["guest", "student", "teacher"]


class Person(Table):
    __tablename__ = "people"

    id: Mapped[Id]
    role: Mapped[Role]
    is_admin: Mapped[bool] = mapped_column(default=False)
    name: Mapped[str] = mapped_column(default="")
    login: Mapped[str | None] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    session_key: Mapped[RandomKey]
    """What a browser's cookie holds. Replacing it ends all of the person's sign-ins."""
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime | None] = mapped_column(index=True)
    """When a guest is deleted, unless they answer something before."""

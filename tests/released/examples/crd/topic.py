"""A pydantic model for `patchwork crd generate example/crd/topic.py:Topic`."""

from typing import Any, ClassVar

from pydantic import BaseModel, Field


class Topic(BaseModel):
    group: ClassVar[str] = "example.org"
    version: ClassVar[str] = "v1"

    days: int = Field(4, gt=0)
    policy: dict[str, Any] | None = None

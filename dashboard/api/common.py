"""What the resources share: types for input, and paging."""

from typing import Annotated, Literal

from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination
from pydantic import BaseModel, ConfigDict, JsonValue, StringConstraints

MAX_PAGE_SIZE = 1000

# PostgreSQL cannot store a NUL character, or even look for one.
Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=2000)]
ProtocolName = Literal["paper", "strict"]


class Input(BaseModel, extra="forbid", allow_inf_nan=False):
    """A misspelt key is refused, since ignoring it would quietly give another result."""


def example(**body: JsonValue) -> ConfigDict:
    """What the docs page offers to send, in place of one that it makes up."""
    return ConfigDict(json_schema_extra={"examples": [body]})


class Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=MAX_PAGE_SIZE)
        offset: int = Field(0, ge=0, le=2**31)

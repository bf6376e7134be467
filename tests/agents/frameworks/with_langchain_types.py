from langchain.tools import tool
from pydantic import BaseModel


class Step(BaseModel):
    force: bool | None = None


@tool
def delete_all(steps: list[Step], force: bool = True) -> str:
    """Delete everything."""
    return "ran"


for arguments in (
    {"steps": []},
    {"steps": [], "force": "true"},
    {"steps": [], "force": 1},
    {"steps": [{"force": "yes"}], "force": False},
    {"steps": [{"force": "no"}], "force": "false"},
    {"steps": [Step(force=False)], "force": 0},
):
    print(delete_all.invoke(arguments).split()[0])

"""JSON, with faults reported by file and line."""

import json
import re
from pathlib import Path
from typing import Any

from storage.formats.lines import line_error

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_json(text: str, path: Path | str, first_line: int = 1) -> Any:
    try:
        value = json.loads(text.rstrip())
        if _SURROGATE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise line_error(path, first_line + error.lineno - 1, cause) from None
    except UnicodeEncodeError:
        raise line_error(path, first_line, "holds half of a \\u surrogate pair") from None
    except RecursionError:
        raise line_error(path, first_line, "JSON nested past the limit of 900 levels") from None
    except ValueError:
        raise line_error(path, first_line, "holds a number with too many digits") from None
    return value

"""The apostrophe that keeps a spreadsheet from running exported text as a formula."""

import pyarrow as pa
import pyarrow.compute as pc

FORMULA_START = r"^'*[=+\-@\t\r]"  # text that needs the apostrophe; valid in both `re` and RE2


def unescape(text: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Take off the one apostrophe that an export put on."""
    quoted = pc.starts_with(text, "'")
    if not pc.any(quoted).as_py():
        return text
    escaped = pc.and_(quoted, pc.match_substring_regex(text, FORMULA_START))
    return pc.if_else(escaped, pc.utf8_slice_codeunits(text, 1), text)

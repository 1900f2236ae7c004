"""Training files in each form that Rasa takes or refuses, and helpers to work on them."""

import json
from difflib import SequenceMatcher

from storage.rasa.reader import read_rasa

BLOCKS = """\
version: "3.1"
nlu:
# owner: facilities
- intent: book
  examples: |
    - one
    - two

- intent: greet  # keep short
  examples: |
    - hi
"""
LISTED = """\
nlu:
- intent: book
  metadata:
    owner: facilities
  examples:
  - text: one
    metadata:
      source: survey  # 2024
  # the usual one
  - text: two
    metadata: {source: chat}
- intent: greet
  examples:
  - text: hi
"""
GREET = "- intent: greet\n  examples: |\n    - hi\n"
JSON = {
    "rasa_nlu_data": {
        "common_examples": [
            {"text": "hi", "intent": "greet"},
            {"text": "one", "intent": "book", "entities": []},
            {"text": "two", "intent": "book"},
        ]
    }
}


def book(examples, below=""):
    return f"nlu:\n- intent: book\n  examples:{examples}\n{GREET}{below}"


# Each holds `one` and `two` under `book`, and `hi` under `greet`.
LINE_FORMS = {
    "block.yml": BLOCKS,
    "crlf.yml": BLOCKS.replace("\n", "\r\n"),
    "cr.yml": BLOCKS.replace("\n", "\r"),
    "bom.yml": "\ufeff" + BLOCKS,
    "document_marks.yaml": f"---\n{BLOCKS}...\n",
    "no_final_newline.yml": BLOCKS.rstrip(),
    "old_version.yml": BLOCKS.replace("3.1", "2.0"),
    "wide_letters.yml": BLOCKS.replace("facilities", "設備 🎉"),
    "escapes_above.yml": BLOCKS.replace("facilities", r"caf\u00e9 \ud83c\udf89 \\users"),
    "literal_backslash.yml": BLOCKS.replace("facilities", r"é C:\users"),
    "indented.yml": "nlu:\n    -   intent: book\n        examples: |\n            - one\n"
    "            - two\n    -   examples: |\n          - hi\n        intent: 'greet'\n",
    "strip.yml": book(" |-\n    - one\n    -two"),
    "keep.yml": book(" |+  # note\n\n    - one\n    -   two  \n\n"),
    "stated_indent.yml": book(" |2\n      deeper\n    - one\n    - two"),
    "skipped_lines.yml": book(" |\n    - one\n      - deeper\n\n    # note\n    - two\n    # end"),
    "two_blocks.yml": book(" |\n    - one", "- intent: book\n  examples: |\n    - two\n"),
    "other_items.yml": book(
        " |\n    - one\n    - two",
        "- synonym: suite\n  examples: |\n    - big room\n- regex: code\n  examples: |\n"
        "    - [a-z](\\d+)\n- lookup: room\n  examples: |\n    - Oak\n"
        "rules:\n- rule: x\n  steps: []\nresponses:\n  utter_a:\n  - text: a\n",
    ),
    "listed.yml": LISTED,
    "listed_crlf.yml": LISTED.replace("\n", "\r\n"),
    "listed_no_final_newline.yml": LISTED.rstrip(),
    "listed_literal.yml": book("\n    - text: |\n        one\n    - text: |\n        two\n"),
    "listed_quoted.yml": book("\n  -\n    text: 'one'\n  - metadata: [a]\n    text: \"two\""),
    "listed_braces.yml": book("\n  - {text: one}\n  - {text: two}"),
    "indented.json": json.dumps(JSON, indent=2) + "\n",
    "tabs.json": json.dumps(JSON, indent="\t").replace("\n", "\r\n"),
}
# These have no line to spare for each example.
PACKED_FORMS = {
    "quoted.yml": book(' "- one\\n- two"'),
    "folded.yml": book(" >\n    - one\n\n    - two"),
    "flow.yml": book(" [{text: one}, {text: two, metadata: x}]"),
    "flow_item.yml": 'nlu:\n- {intent: book, examples: "- one\\n- two"}\n' + GREET,
    "alias.yml": book(" &all |\n    - one\n    - two", "- intent: book\n  examples: *all\n"),
    "merge.yml": "base: &base\n  examples: |\n    - one\n    - two\n"
    "nlu:\n- <<: *base\n  intent: book\n" + GREET,
    "one_line.json": json.dumps(JSON),
}
FORMS = LINE_FORMS | PACKED_FORMS
HELD = {("one", "book"), ("two", "book"), ("hi", "greet")}

# Each holds only `hi` under `greet`.
EMPTY_FORMS = {
    "null.yml": book(""),
    "tilde.yml": book(" ~"),
    "empty_string.yml": book(' ""'),
    "empty_list.yml": book(" []"),
    "empty_block.yml": book(" |"),
    "comment_block.yml": book(" |\n       # none yet"),
    "absent.yml": "nlu:\n- intent: book\n" + GREET,
    "no_block.yml": "nlu:\n" + GREET + "responses: {}\n",
    "no_block_no_newline.yml": "nlu:\n" + GREET.rstrip(),
}

# The content, the line that the message names, and a part of its cause.
REFUSED = {
    "plain list": (book("\n  - one"), 4, "expected `- text:"),
    "two nlu keys": ("nlu:\n" + GREET + "nlu:\n", 5, "`nlu` is here twice"),
    "two documents": ("nlu:\n" + GREET + "---\nnlu:\n", 5, "second YAML document"),
    "unquoted version": ("version: 3.1\nnlu:\n", 1, "`version: 3.1` must be put in quotes"),
    "number as intent": ("nlu:\n- intent: 404\n", 2, "`intent: 404` must be put in quotes"),
    "true as intent": ("nlu:\n- intent: true\n", 2, "must be put in quotes"),
    "date as intent": ("nlu:\n- intent: 2024-01-31\n", 2, "must be put in quotes"),
    "comment in a block": (book(" |\n    - one\n# note\n    - two"), 6, "a comment at the start"),
    "two slashes": ("nlu:\n" + GREET.replace("greet", "a/b/c"), 2, "more than one `/`"),
    "braces": (book(" |\n    - one\n    - a[0]{x}"), 5, "is not JSON"),
    "no entity name": (book(' |\n    - [a]{"role": "to"}'), 4, 'needs an "entity"'),
    "number as group": (book(' |\n    - [a]{"entity": "e", "group": 1}'), 4, "in quotes"),
    "backslash u": (book(" |\n    - one\n    # C:\\users"), 5, "broken Unicode escape"),
    "half a pair": (book(" |\n    - \\ud83c"), 4, "broken Unicode escape"),
    "control character": (book(" |\n    - é\n    - a\x1bb"), 5, "U+001B"),
    "number as text": (book("\n  - text: 123"), 4, "`text: 123` must be put in quotes"),
    "variable as text": (book("\n  - text: say ${X}"), 4, "must be put in quotes"),
    "no text": (book("\n  - text:"), 4, "`text` has no value"),
    "empty item": ("nlu:\n-\n" + GREET, 2, "expected `- intent: NAME`"),
    "misspelt key": ("nlu:\n- intent: a\n  example: |\n    - b\n", 3, "no key `example`"),
    "list of synonyms": ("nlu:\n- synonym: a\n  examples:\n  - b\n", 4, "must be a `|` block"),
    "nlu as mapping": ("nlu:\n  intent: a\n", 2, "must be a list"),
    "tab": ("nlu:\n- intent: a\n\texamples: |\n", 3, "not tabs"),
    "unknown alias": (book(" *nothing"), 3, "*nothing"),
    "python tag": ("nlu:\n- intent: !!python/name:os.getcwd x\n", 2, "must be put in quotes"),
    "latin-1": (book(" |\n    - café").encode("latin-1"), 4, "not UTF-8"),
}


def write(folder, files):
    """Write files byte for byte, and return the last one's path."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def held(path):
    return {(example.text, example.intent) for example in read_rasa(path).examples}


def added(outcome):
    return [example for example, reason in outcome.admissions if reason is None]


def touched(outcome):
    return [rewrite.new.path for rewrite in outcome.rewrites]


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def line_changes(before, after):
    """The lines that went and the lines that came, line ends and all."""
    old, new = (content.splitlines(keepends=True) for content in (before, after))
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    edits = [edit for edit in edits if edit[0] != "equal"]
    return (
        [line.decode() for _, start, end, _, _ in edits for line in old[start:end]],
        [line.decode() for _, _, _, start, end in edits for line in new[start:end]],
    )

#!/usr/bin/env python3
"""Records the C interface as one fact a line, or checks that every recorded fact still holds.

A program built against the old header relies on exactly these facts. The header has no hidden padding, which another
test checks, so a field's offset is the sum of the sizes before it.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).parent
POINTER_BYTES = 8
SCALAR_BYTES = {"char": 1, "float": 4, "double": 8} | {
    f"{sign}int{bits}_t": bits // 8 for sign in ("", "u") for bits in (8, 16, 32, 64)
}


def declarator(text: str) -> tuple[str, str, int]:
    """Splits `const float *x[4]` into its type, its name and its count."""
    match = re.fullmatch(r"(.*?) ?(\w+)(?:\[(\d+)\])?", text.strip())
    if not match:
        sys.exit(f"abi.py cannot read the declaration `{text}`")
    return match[1], match[2], int(match[3] or 1)


def signature(result: str, parameters: str) -> str:
    types = [] if parameters == "void" else [declarator(parameter)[0] for parameter in parameters.split(",")]
    return f"{result.strip()} ({', '.join(types)})"


def declarations(header: str) -> list[str]:
    code = re.sub(r'^(#.*|extern "C" \{|\} *)$|\bstruct (?!\w+ \{)', "", re.sub(r"//.*", "", header), flags=re.M)
    return [" ".join(text.split()) for text in re.findall(r"((?:[^;{]|\{[^}]*\})+);", code)]


def facts(header: str) -> Iterator[str]:
    for name, value in re.findall(r"^#define (KEEL_\w+) (.+)", header, re.M):
        if name != "KEEL_VERSION":
            yield f"constant {name}: {value}"

    sizes = dict(SCALAR_BYTES)
    # A struct can grow only if Keel is told its size, by its first field or by an array's record_size.
    embedded: set[str] = set()
    pointed_to: set[str] = set()
    self_sized: set[str] = set()
    for text in declarations(header):
        if match := re.fullmatch(r"typedef struct (\w+) \{(.*); \} \w+", text):
            owner, offset = match[1], 0
            for kind, name, count in map(declarator, match[2].split(";")):
                if not name.startswith("reserved"):
                    yield f"field {owner}.{name}: {kind}{f'[{count}]' if count > 1 else ''} at {offset}"
                if (name, offset) == ("size", 0):
                    self_sized.add(owner)
                embedded.add(kind)
                offset += count * (POINTER_BYTES if "*" in kind else sizes[kind])
            sizes[owner] = offset
        elif match := re.fullmatch(r"typedef (.*)\(\*(\w+)\)\((.*)\)", text):
            sizes[match[2]] = POINTER_BYTES
            yield f"callback {match[2]}: {signature(match[1], match[3])}"
        elif match := re.fullmatch(r"typedef (\w+) (\w+)", text):
            sizes[match[2]] = sizes[match[1]]
            yield f"type {match[2]}: {match[1]}"
        elif match := re.fullmatch(r"(.*?)(keel_\w+)\((.*)\)", text):
            pointed_to.update(re.findall(r"(Keel\w+) \*", match[3]))
            yield f"function {match[2]}: {signature(match[1], match[3])}"
        else:
            sys.exit(f"abi.py cannot read the declaration `{text}`")

    for name in ((embedded | (pointed_to - self_sized)) & sizes.keys()) - SCALAR_BYTES.keys():
        if f"typedef struct {name} " in header:
            yield f"size {name}: {sizes[name]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "record"])
    parser.add_argument("--header", type=Path, default=HERE / "../../include/keel.h")
    parser.add_argument("--record", type=Path, default=HERE / "interface.txt")
    options = parser.parse_args()

    current = set(facts(options.header.read_text()))
    recorded = set(options.record.read_text().splitlines()) if options.record.exists() else set()
    now = dict(fact.split(": ") for fact in current)
    for fact in sorted(recorded - current):
        subject, was = fact.split(": ")
        print(f"broken: {subject} was `{was}`, and is {f'`{now[subject]}`' if subject in now else 'gone'}")
    print(f"{len(recorded & current)} facts hold, {len(recorded - current)} broke, {len(current - recorded)} are new")

    if options.action == "record":
        options.record.write_text("".join(f"{fact}\n" for fact in sorted(current)))
    elif not recorded or recorded - current:
        sys.exit("The C interface may only grow. If no release has had what broke, run `make record-abi`.")


if __name__ == "__main__":
    main()

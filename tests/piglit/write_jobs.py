"""Turn piglit's OpenCL program tests into clport jobs: `write_jobs.py OUT`.

One job for each [test] section, in OUT/GROUP, where GROUP is the first of image, half, fp64,
int64 and wide (8 and 16 components) that the test's kernel needs, or else core. The other
kernels of its source file may need more. Debian's piglit package is fetched once into
$CLPORT_CORPUS (default ~/.cache/clport-corpus).
"""

import argparse
import json
import math
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = "piglit=0~git20220119-124bca3c9-1"
CACHE = Path(os.environ.get("CLPORT_CORPUS", Path.home() / ".cache/clport-corpus")).resolve()
FOLDERS = {"execute": "tests/cl/program/execute", "generated": "generated_tests/cl"}
HEADER = "# Written by write_jobs.py.\n"

# Jobs (FILE.NUMBER.KERNEL, as a shell pattern) that are left out, and why.
EXCLUDED = {
    "program-tester-check-local-size-*": "tests piglit's own runner",
    "bswap.008.*": "runs more work-items than its buffers have elements",
    "clz-optimizations.01[12].*": "runs more work-items than its buffers have elements",
    "constant-load.001.*": "writes past the end of its output",
    "pyrit-wpa-psk.002.*": "writes past the end of its output",
    "amdgcn-f32-inline-immediates.010.*": "needs subnormals flushed, which -cl-denorms-are-zero only allows",
    "vstorea_half-*-global.00[34].*": "needs the padding of a half3 left alone, and PoCL 3.1 writes it",
}
# These kernels copy one element more than piglit gives them, and never use it: their input gets a zero.
PADDED = [
    "vload*.vload3_local_offset",
    "vload*.vload3_private_offset",
    "vload*.vload_half3_local_offset",
    "vload*.vload_half3_private_offset",
]
# piglit's own comparison lets any number pass for a NaN, so some of its expected values are wrong.
# For these jobs: a work-item, and the result that C99 Annex F gives it in argument 0.
CORRECTED = {
    "fdiv-modifiers-f??.010.*": (10, math.inf),  # 4 / 0
    "builtin-float-copysign-*": (5, 4.0),  # copysign(-4, NaN)
    "builtin-float-fmod-*": (5, 3.0),  # fmod(3, inf)
    "builtin-float-pow-*": (5, 0.0),  # pow(2^31, -inf)
    "builtin-float-[lt]gamma*": (3, math.inf),  # lgamma(0), tgamma(0)
}

FORMATS = {
    "char": "b",
    "uchar": "B",
    "short": "h",
    "ushort": "H",
    "int": "i",
    "uint": "I",
    "long": "q",
    "ulong": "Q",
    "half": "e",
    "float": "f",
    "double": "d",
}
WIDTH = r"(2|3|4|8|16)?"
GROUPS = {
    "image": r"\bimage[123]d",
    "half": rf"(\b|as_|convert_|vloada?_|vstorea?_)half{WIDTH}(\b|_rt)",
    "fp64": rf"(\b|as_|convert_)double{WIDTH}(\b|_rt)",
    "int64": rf"(\b|as_|convert_)u?long{WIDTH}(\b|_rt|_sat)|\bU?LONG_M|\b(0x[\da-fA-F]+|\d+)[uU]?[lL]\b",
    "wide": r"(char|short|int|float|vload|vstore)(8|16)\b",
    "core": "",
}
Number = int | float


@dataclass
class Test:
    keys: dict[str, str]
    args: list[tuple[str, list[str]]] = field(default_factory=list)


def unpacked() -> Path:
    root = CACHE / "piglit"
    if root.is_dir():
        return root
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        work = Path(folder)
        get = f"apt-get -q download {PACKAGE}"
        command = f"({get} || (apt-get -q update && {get})) && dpkg -x piglit_*.deb all"
        if subprocess.run(command, shell=True, cwd=work, stdout=sys.stderr, check=False).returncode:
            sys.exit(f"cannot fetch Debian 12's {PACKAGE}")
        (work / "piglit").mkdir()
        for name, path in FOLDERS.items():
            next(work.glob(f"all/usr/lib/*/piglit/{path}")).rename(work / "piglit" / name)
        (work / "piglit").rename(root)
    return root


def read_tests(path: Path) -> list[Test]:
    """The [test] sections of a file, each on top of its [config] section."""
    text = path.read_text()
    if path.suffix == ".cl":
        text = text.partition("/*!")[2].partition("!*/")[0]
    text = re.sub(r"\\[ \t]*\n", " ", re.sub("#.*", "", text))
    sections = [Test({})]
    for line in map(str.strip, text.splitlines()):
        key, colon, value = map(str.strip, line.partition(":"))
        if line == "[test]":
            sections.append(Test(dict(sections[0].keys)))
        elif key in ("arg_in", "arg_out"):
            sections[-1].args.append((key, value.split()))
        elif colon:
            sections[-1].keys[key] = value
    return sections[1:]


@cache
def definitions(source: Path) -> dict[str, str]:
    """The text of each macro, function, type and variable at the top of a source, by name."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*", " ", source.read_text().replace("\\\n", " "), flags=re.DOTALL)
    found = dict(re.findall(r"^\s*#\s*define\s+(\w+)(.*)", text, re.MULTILINE))
    text = re.sub(r"^\s*#.*|__attribute__\s*\(\(.*?\)\)+", "", text, flags=re.MULTILINE)
    depth = start = 0
    for mark in re.finditer(r"[{};]", text):
        depth += (mark[0] == "{") - (mark[0] == "}")
        item = text[start : mark.end()]
        function = re.match(r"[^{=]*?(\w+)\s*\([^{=;]*\)\s*{", item)
        if depth == 0 and (function or mark[0] == ";"):
            names = (
                [function[1]]
                if function
                else re.findall(r"\w+(?=\s*[\[=;{(])", re.sub(r"{.*}", "{}", item, flags=re.DOTALL))
            )
            for name in names:
                found[name] = found.get(name, "") + item
            start = mark.end()
    return found


def group(test: Test, source: Path) -> str:
    """What the test's arguments, its kernel and all that the kernel names need."""
    known = definitions(source) | dict(re.findall(r"-D\s*(\w+)=(\S+)", test.keys.get("build_options", "")))
    names, text = [test.keys["kernel_name"]], " ".join(w for _, words in test.args for w in words[1:3])
    if names[0] not in known:  # a macro makes the kernel
        names = list(known)
    for name in names:
        text += " " + known[name]
        names += set(re.findall(r"\w+", known[name])).intersection(known).difference(names)
    return next(name for name, pattern in GROUPS.items() if re.search(pattern, text))


def number(word: str, scalar: str) -> Number:
    """The value of `word` once it is stored in a `scalar`."""
    form = FORMATS[scalar]
    if form not in "efd":
        return struct.unpack_from(f"<{form}", (int(word, 0) % 2**64).to_bytes(8, "little"))[0]
    value = float.fromhex(word) if "x" in word.lower() else float(word)
    try:
        return struct.unpack(f"<{form}", struct.pack(f"<{form}", value))[0]
    except OverflowError:
        return math.copysign(math.inf, value)


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{k} = {toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    if isinstance(value, (str, bool)):
        return json.dumps(value, ensure_ascii=False)
    return f'"{value}"' if isinstance(value, int) and value >= 2**63 else repr(value)


def take(words: list[str], key: str) -> str:
    """Removes `key` and the word after it, and returns that word."""
    at = words.index(key)
    value = words[at + 1]
    del words[at : at + 2]
    return value


def job_text(job: str, test: Test, source: str) -> str:
    args: dict[int, Any] = {}
    buffers: dict[str, dict[str, Any]] = {}
    expect: dict[str, dict[str, Any]] = {}
    helpers, launches = "", []
    for direction, (index, kind, *words) in sorted(test.args, key=lambda arg: arg[0]):
        if kind == "sampler":
            args[int(index)] = {
                "normalized": take(words, "normalized_coords") == "1",
                "addressing": take(words, "addressing_mode"),
                "filter": take(words, "filter_mode"),
            }
            continue
        in_memory = kind in ("buffer", "image")
        scalar, width, length = re.findall(r"([a-z]+)(\d*)\[?(\d*)\]?", words.pop(0) if in_memory else kind)[
            0
        ]
        width, length = int(width or 1), int(length or 1)
        if not in_memory:
            values = [number(word, scalar) for word in words]
            args[int(index)] = values if width > 1 else values[0]
            continue
        size, tolerance = struct.calcsize("<" + FORMATS[scalar]), {}
        extra: dict[str, Any] = {}
        if words == ["NULL"]:
            args[int(index)] = {"local_bytes": length * (width + (width == 3)) * size}
            continue
        if kind == "image":
            take(words, "image_type")
            image: dict[str, Any] = {
                "width": int(take(words, "image_width")),
                "height": int(take(words, "image_height")),
                "order": take(words, "image_channel_order"),
                "channel": take(words, "image_channel_data_type"),
            }
            extra["image"] = image
            length = image["width"] * image["height"]
        if "tolerance" in words:
            unit = words.pop() if words[-1] == "ulp" else "abs"
            amount = json.loads(take(words, "tolerance"))
            tolerance = {unit: amount} if amount else {}
        values = [number(word, scalar) for word in words if word != "repeat"]
        if words[0] == "repeat":
            values = [values[i % len(values)] for i in range(length * width)]
        if len(values) != length * width:
            raise ValueError(f"{len(values)} values for argument {index}")
        if width == 3:
            values = [v for i in range(length) for v in (*values[3 * i : 3 * i + 3], 0)]
        args[int(index)] = name = f"arg{index}"
        if direction == "arg_in":
            values += [0] * any(fnmatchcase(job, pattern) for pattern in PADDED)
            content: dict[str, Any] = {"values": values}
            if "-nan" in words:  # the job format does not promise a NaN its sign
                content = {"hex": struct.pack(f"<{len(values)}{FORMATS[scalar]}", *values).hex()}
            buffers[name] = {"type": scalar, **content, **extra}
            continue
        for pattern, (item, value) in CORRECTED.items():
            if index == "0" and fnmatchcase(job, pattern):
                lanes = len(values) // int(test.keys["global_size"].split()[0])
                values[item * lanes : (item + 1) * lanes] = [value] * lanes
        # An output starts as something else than is expected, so that doing nothing fails.
        unlike = next(v for v in range(85, 0, -1) if v not in values or v == 1)
        buffers.setdefault(name, {"type": scalar, "len": len(values), "fill": unlike, **extra})
        expect[name] = {"type": scalar, "values": values, **tolerance}
        if width == 3:  # the padding of a 3-vector is undefined: a second kernel clears it
            word = {1: "uchar", 2: "ushort", 4: "uint", 8: "uint2"}[size]
            helpers += f"kernel void clear_{name}(global {word} *p) {{ p[4 * get_global_id(0) + 3] = 0; }}\n"
            launches.append({"kernel": f"clear_{name}", "global": [length], "args": [name]})

    first: dict[str, Any] = {"kernel": test.keys["kernel_name"], "global": [1]}
    for key, theirs in (("global", "global_size"), ("local", "local_size"), ("offset", "global_offset")):
        if theirs in test.keys:
            first[key] = [int(n) for n in test.keys[theirs].split()][: int(test.keys.get("dimensions", 1))]
    first["args"] = [args[i] for i in range(len(args))]
    top = {"title": test.keys.get("name", first["kernel"])}
    top |= {"code": f'#include "{source}"\n{helpers}'} if helpers else {"source": source}
    if options := test.keys.get("build_options", "") + " -I ." * bool(helpers):
        top["options"] = options.strip()
    tables: list[tuple[str, dict[str, Any]]] = [
        ("", top),
        ("\n[buffers]\n", buffers),
        *(("\n[[launch]]\n", launch) for launch in [first, *launches]),
        ("\n[expect]\n", expect),
    ]
    return HEADER + "".join(
        head + "".join(f"{k} = {toml(v)}\n" for k, v in table.items()) for head, table in tables
    )


def reason_to_leave_out(name: str, test: Test) -> str | None:
    if int(test.keys.get("clc_version_min", 10)) > 12:
        return "needs OpenCL C 2.0"
    if "device_regex" in test.keys or "platform_regex" in test.keys:
        return "needs a particular vendor"
    if all(direction != "arg_out" for direction, _ in test.args):
        return "expects nothing"
    return next((why for pattern, why in EXCLUDED.items() if fnmatchcase(name, pattern)), None)


def all_tests(root: Path) -> Iterator[tuple[str, Test, Path]]:
    for path in sorted(p for p in root.rglob("*") if p.suffix in (".cl", ".program_test")):
        for i, test in enumerate(read_tests(path), 1):
            name = f"{path.stem.removesuffix('.generated')}.{i:03}.{test.keys['kernel_name']}"
            yield name, test, path.with_name(test.keys.get("program_source_file", path.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="folder for the jobs")
    out = parser.parse_args().out.resolve()
    root = unpacked()
    written: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    for name in GROUPS:
        (out / name).mkdir(parents=True, exist_ok=True)
        for old in (out / name).glob("*.toml"):
            if old.read_text().startswith(HEADER):
                old.unlink()
    for name, test, source in all_tests(root):
        if reason := reason_to_leave_out(name, test):
            left_out[reason] += 1
            continue
        folder = out / group(test, source)
        with open(folder / f"{name}.toml", "x") as file:
            file.write(job_text(name, test, os.path.relpath(source, folder)))
        written[folder.name] += 1
    for reason, count in left_out.most_common():
        print(f"left out {count:4}: {reason}")
    print(f"{written.total()} jobs:", ", ".join(f"{written[g]} {g}" for g in reversed(GROUPS)))


if __name__ == "__main__":
    main()

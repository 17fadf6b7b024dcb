"""No files of `src` import one another in a circle, and no folders do.

A name counts as imported from the file that defines it, through any re-exports. Tests are left out.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Name = tuple[str, ...]
NOT_CODE = re.compile(r"""//[^\n]*|r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)
INLINE_TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.DOTALL | re.MULTILINE)
USE = re.compile(r"(pub(?:\([^)]*\))? )?\buse ([^;<]+);")
ITEM = re.compile(
    r"^(?:pub\S* )?(?:async |const )?(?:fn|struct|enum|trait|type|const|static) (\w+)", re.MULTILINE
)


def flatten(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` binds, and its path."""
    stack: list[Name] = [()]
    for path, mark in re.findall(r"\s*([^{},]*?)\s*([{},]|$)", tree):
        path, _, alias = path.partition(" as ")
        whole = stack[-1] + tuple(word for word in path.split("::") if word not in ("", "self"))
        if mark == "{":
            stack.append(whole)
        elif path:
            yield alias or whole[-1], whole
        if mark == "}":
            stack.pop()


@dataclass
class Module:
    """`imports` leaves out re-exports, which only pass a name on."""

    code: str
    bound: dict[str, Name] = field(default_factory=dict)
    globs: list[Name] = field(default_factory=list)
    imports: list[Name] = field(default_factory=list)

    def __post_init__(self) -> None:
        text = INLINE_TESTS.sub("", NOT_CODE.sub("", self.code))
        self.code = re.sub(r"\bmod \w+;", "", USE.sub("", text))
        for public, tree in USE.findall(text):
            for name, path in flatten(tree):
                if name == "*":
                    self.globs.append(path[:-1])
                    continue
                self.bound[name] = path
                if not public or re.search(rf"(?<![.\w]){name}\b", self.code):
                    self.imports.append(path)
        paths = re.findall(r"(?<![:\w])\w+(?:::\w+)+", self.code)
        self.imports += [tuple(path.split("::")) for path in paths]


class Crate:
    def __init__(self, files: Mapping[str, str]) -> None:
        self.modules: dict[Name, Module] = {}
        for path, text in files.items():
            name = tuple(w for w in path.removesuffix(".rs").split("/") if w not in ("mod", "lib"))
            if "tests" not in name and name != ("main",):
                self.modules[name] = Module(text)

    def module(self, start: Name, path: Name) -> Name | None:
        at = start
        for word in path:
            if word in ("crate", "super"):
                at = at[:-1] if word == "super" else ()
            elif (*at, word) in self.modules:
                at = (*at, word)
            elif word != "self":
                bound = self.modules[at].bound.get(word, (word,))
                found = None if bound[0] == word else self.module(at, bound)
                if found is None:
                    return None
                at = found
        return at

    def home(self, start: Name, path: Name) -> Name | None:
        """The module that defines the item that `path` names, if it is one of the crate's."""
        for length in range(len(path) - 1, 0, -1):
            if (at := self.module(start, path[:length])) is not None:
                return self.definer(at, path[length])
        return None

    def definer(self, at: Name, item: str) -> Name | None:
        module = self.modules[at]
        if item in module.bound:
            return self.home(at, module.bound[item])
        for glob in module.globs:
            source = self.module(at, glob)
            if source and item in [
                *ITEM.findall(self.modules[source].code),
                *self.modules[source].bound,
            ]:
                return self.definer(source, item)
        is_module = (*at, item) in self.modules and item not in ITEM.findall(module.code)
        return None if is_module else at

    def circles(self) -> Iterator[list[str]]:
        """An import counts between the two files or folders that lie side by side above its ends."""
        graph: dict[str, set[str]] = {}
        for name, module in self.modules.items():
            for home in {self.home(name, path) for path in module.imports} - {name}:
                if home is not None:
                    ends = [(*name, "mod"), (*home, "mod")]
                    depth = next(k for k, (a, b) in enumerate(zip(*ends, strict=False)) if a != b)
                    user, used = ("/".join(end[: depth + 1]) for end in ends)
                    graph.setdefault(user, set()).add(used)
        while True:
            try:
                TopologicalSorter({key: sorted(graph[key]) for key in sorted(graph)}).prepare()
                return
            except CycleError as error:
                circle = error.args[1][::-1]
                graph[circle[0]].remove(circle[1])
                yield circle


def check_itself() -> None:
    files = {
        "lib.rs": "mod a; mod b;",
        "a/mod.rs": "mod x; mod y; pub use x::X; pub use y::*;",
        "a/x.rs": "use crate::{b::{self}};\npub struct X(b::B);",
        "a/y.rs": "use super::X;\npub struct Y(X);",
        "b.rs": "pub struct B; // crate::a::Y",
    }
    assert not any(Crate(files).circles())
    assert any(Crate(files | {"b.rs": "pub struct B(crate::a::Y);"}).circles())
    assert any(Crate(files | {"a/x.rs": "use super::Y;\npub struct X(Y);"}).circles())


def main() -> None:
    check_itself()
    source = Path(__file__).resolve().parent.parent / "src"
    files = {path.relative_to(source).as_posix(): path.read_text() for path in source.rglob("*.rs")}
    circles = [" imports ".join(circle) for circle in Crate(files).circles()]
    if circles:
        sys.exit("\n".join(circles))
    print(f"no circle among {len(files)} files")


if __name__ == "__main__":
    main()

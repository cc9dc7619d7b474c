"""Go: a module here is a package, which is a folder."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from baseline_gate.stacks.language import Definition, Language, Links, Symbol, before
from baseline_gate.stacks.syntax import WORD, children, field, text

if TYPE_CHECKING:
    from tree_sitter import Node

_PACKAGE = re.compile(r"^package\s+(\w+)", re.MULTILINE)
_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)


class Go(Language):
    extensions = ("go",)
    markers = (re.compile(r"package \w+\n"), re.compile(r"import\b\s*(?:\([^)]{0,20000}\)|[^\n]*)"))
    packaged = True

    def module(self, path: str, source: str) -> str:
        outside = path.endswith("_test.go") and (match := _PACKAGE.search(source)) and match[1].endswith("_test")
        return posixpath.dirname(path) + ("#test" if outside else "")

    def hints(self, module: str) -> Iterable[str]:
        names = [name for name, folder in self._roots.items() if folder == module]
        return [word for name in names or [module] for word in re.findall(r"\w+", name)[-1:]]

    def definitions(self, root: "Node") -> Iterator[Definition]:
        found = (each for node in root.named_children for each in _define(node))
        return (each for each in found if each.name.rpartition(".")[2][:1].isupper())

    def links(self, path: str, root: "Node", data: bytes) -> Links:
        links = Links(wildcards=[Symbol(self.module(path, text(next(iter(children(root, "package_clause")), None))))])
        for statement in children(root, "import_declaration"):
            links.statements.append(statement)
            for spec in children((children(statement, "import_spec_list") or [statement])[0], "import_spec"):
                if (folder := self._resolve(field(spec, "path")[1:-1])) is None:
                    continue
                if (name := field(spec, "name") or self._name(folder)) == ".":
                    links.wildcards.append(Symbol(folder))
                else:
                    links.names[name] = Symbol(folder)
        return links

    def _resolve(self, imported: str) -> str | None:
        root = max((name for name in self._roots if f"{imported}/".startswith(f"{name}/")), key=len, default=None)
        return None if root is None else f"{self._roots[root]}{imported.removeprefix(root)}".strip("/")

    def _name(self, folder: str) -> str:
        """A package need not be called like its folder."""
        match = _PACKAGE.search("\n".join(self.tree.lines(self._samples.get(folder, ""))))
        return match[1] if match else posixpath.basename(folder)

    @cached_property
    def _samples(self) -> dict[str, str]:
        files = (path for path in self.tree.paths if path.endswith(".go") and not path.endswith("_test.go"))
        return {posixpath.dirname(path): path for path in files}

    @cached_property
    def _roots(self) -> dict[str, str]:
        files = sorted(path for path in self.paths if path.rpartition("/")[2] == "go.mod")
        found = {path: _MODULE.search("\n".join(self.tree.lines(path))) for path in files}
        return {match[1]: posixpath.dirname(path) for path, match in found.items() if match}


def _define(node: "Node") -> Iterator[Definition]:
    if node.type in ("function_declaration", "method_declaration"):
        receiver = node.child_by_field_name("receiver")
        owners = [WORD.findall(field(item, "type"))[:1] for item in children(receiver, "parameter_declaration")]
        name = ".".join([*(word for owner in owners for word in owner), field(node, "name")])
        yield Definition(name, node, [part for part in before(node, "block") if part != receiver])
    for spec in children(node, "var_spec", "const_spec", "type_alias"):
        yield Definition(field(spec, "name"), spec, None)
    for spec in children(node, "type_spec"):
        name, bodies = field(spec, "name"), children(spec, "struct_type", "interface_type")
        yield Definition(name, spec, [*before(spec, "struct_type", "interface_type"), *(b.children[0] for b in bodies)])
        for method in (method for body in bodies for method in children(body, "method_elem")):
            yield Definition(f"{name}.{field(method, 'name')}", method, method.children)

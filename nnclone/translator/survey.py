"""What the text of a script or a function shows about its names, before it is translated."""

from collections import Counter

from nnclone.translator import syntax


def assigned_names(*nodes: syntax.Construct) -> dict[str, int]:
    """Return each assigned name, with the most steps that follow it on a left side."""
    depths: dict[str, int] = {}
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        waiting += [child for child in syntax.children(node) if isinstance(child, syntax.Statement)]
        if isinstance(node, syntax.For | syntax.Try) and node.name:
            depths.setdefault(node.name, 0)
        for target in node.targets if isinstance(node, syntax.AssignmentStatement) else ():
            start, steps = syntax.split_chain(target)
            if isinstance(start, syntax.Name):
                depths[start.name] = max(depths.get(start.name, 0), len(steps))
    return depths


def name_uses(body: syntax.Block) -> tuple[dict[str, int], set[str]]:
    """Return the most subscripts that each name takes, and the names that are only called.

    A name of the second kind is assigned once and is otherwise always followed by parentheses.
    If it holds an anonymous function, all of its calls are known.
    """
    counts: dict[str, int] = {}
    bare: Counter[str] = Counter()
    for node in syntax.walk(*body):
        match node:
            case syntax.Name(name):
                bare[name] += 1
            case syntax.Index(syntax.Name(name), arguments, braces=False):
                bare[name] -= 1
                counts[name] = max(counts.get(name, 0), len(arguments))
            case syntax.Lambda(parameters):
                bare.update(parameters * 2)
            case syntax.For(name) | syntax.Text(name):
                bare[name] += 2
            case syntax.Index(syntax.Index(syntax.Name(name))) | syntax.Field(
                syntax.Index(syntax.Name(name))
            ):
                bare[name] += 2
    return counts, {name for name, count in bare.items() if count == 1}


def is_read_outside(nodes: syntax.Block, name: str) -> bool:
    """Say whether a name is used anywhere but inside a loop over it."""
    waiting: list[syntax.Construct] = list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, syntax.Name) and node.name == name:
            return True
        is_its_loop = isinstance(node, syntax.For) and node.name == name
        waiting += [node.values] if is_its_loop else syntax.children(node)  # type: ignore[attr-defined]
    return False

"""Simulates classes with disguised copies, and prints precision and recall beside copydetect's.

python benchmarks/copies.py [--pooled]           the held-out classes
python benchmarks/copies.py [--students 100] [--seed 1] ASSIGNMENT...      new classes, of the kind tuned on
"""

import ast
import gzip
import io
import itertools
import json
import random
import re
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import click
import copydetect
import nbformat

from autograder.intake.hand_in import HandIn
from autograder.model.master import Master, MasterCell, MasterNotebook
from autograder.model.settings import Limits
from autograder.similar.pairs import possible_copies

type Answers = dict[str, str]
type Pairs = set[tuple[str, ...]]
type Classes = dict[str, tuple[dict[str, Answers], Pairs]]

ROOT = Path(__file__).parents[1]
HELD_OUT = ROOT / "benchmarks" / "held-out-copies"
SHARE_OF_COPIERS = 0.1
NAMES = "res out val tmp acc cur item data vec arr num total idx left right best work part row col".split()  # noqa: SIM905
STOCK_COMMENTS = ["compute the result", "loop over all points", "see the formula above", "return the result"]


def renamed(code: str, rng: random.Random) -> str:
    nodes = list(ast.walk(ast.parse(code)))
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names -= {node.arg for node in nodes if isinstance(node, ast.keyword | ast.arg)}
    for number, name in enumerate(sorted(names)):
        code = re.sub(rf"(?<![\w.]){name}\b", f"{rng.choice(NAMES)}_{number}", code)
    return code


def reformatted(code: str, rng: random.Random) -> str:
    """This also removes the comments."""
    return ast.unparse(ast.parse(code)).replace("    ", rng.choice(["  ", "\t"])).replace(", ", ",")


def _rewritten(code: str, change: Callable[[list[ast.stmt]], None]) -> str:
    tree = ast.parse(code)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            change(node.body)
    return ast.unparse(tree)


def with_dead_code(code: str, rng: random.Random) -> str:
    dead = ast.parse(rng.choice(["unused = 0", "steps = []", "assert True", "debug = False", "print('here')"])).body
    return _rewritten(code, lambda body: body.insert(rng.randrange(len(body)), dead[0]))


def with_named_result(code: str, rng: random.Random) -> str:
    def change(body: list[ast.stmt]) -> None:
        if isinstance(body[-1], ast.Return) and body[-1].value:
            name = rng.choice(NAMES)
            body[-1:] = ast.parse(f"{name} = {ast.unparse(body[-1].value)}\nreturn {name}").body

    return _rewritten(code, change)


def with_turned_operators(code: str, rng: random.Random) -> str:
    """`a < b` becomes `b > a`, `a * b` becomes `b * a`, and `a += b` is spelt out."""
    tree = ast.parse(code)
    mirror = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in mirror:
            node.left, node.comparators, node.ops = node.comparators[0], [node.left], [mirror[type(node.ops[0])]()]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            node.left, node.right = node.right, node.left
    return re.sub(r"(\w+) \+= ", r"\1 = \1 + ", ast.unparse(tree))


def with_numpy_functions(code: str, rng: random.Random) -> str:
    """`x.sum()` becomes `np.sum(x)`, and the other way round."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="sum" | "mean" | "min" | "max" | "argmin" | "argsort" | "std") as method):
                if ast.unparse(method.value) != "np":
                    method.value, node.args = ast.Name("np"), [method.value, *node.args]
                elif node.args:
                    method.value, *node.args = node.args
    return ast.unparse(tree)


def with_helper(code: str, rng: random.Random) -> str:
    """The work moves into an inner function."""

    def change(body: list[ast.stmt]) -> None:
        name = rng.choice(["helper", "compute", "solve"])
        body[:] = [ast.FunctionDef(name, ast.arguments(), body[:], lineno=1), *ast.parse(f"return {name}()").body]

    return _rewritten(code, change)


def with_other_loops(code: str, rng: random.Random) -> str:
    """`range(n)` becomes `range(0, n)`, and `len(x)` becomes `x.shape[0]`."""
    code = re.sub(r"\blen\((\w+)\)", r"\1.shape[0]", code)
    return re.sub(r"\brange\(([\w.\[\]]+)\)", r"range(0, \1)", code)


DISGUISES = [
    with_dead_code,
    with_named_result,
    with_turned_operators,
    with_numpy_functions,
    with_helper,
    with_other_loops,
]


def released_master(assignment: str) -> Master:
    """Comparing needs no hidden test, so nothing is built."""
    notebook = nbformat.read(ROOT / "release" / assignment / f"{assignment}.ipynb", as_version=4)
    cells = [MasterCell(cell.id, cell.cell_type, cell.source, cell.source, cell.metadata) for cell in notebook.cells]
    return Master(assignment, "", [MasterNotebook(assignment, {}, cells)])


def pooled_classes() -> Classes:
    """Simulated once and kept, because the simulation follows the lessons' words. A model disguised the copies."""
    classes = json.loads(gzip.decompress((HELD_OUT / "classes.json.gz").read_bytes()))
    for copier in tomllib.loads((HELD_OUT / "disguised.toml").read_text(encoding="utf-8"))["copier"]:
        assignment, student = copier["id"].split("/")
        classes[assignment]["own_work"][student] |= copier["cells"]
    return {name: (each["own_work"], true_pairs(each["sources"])) for name, each in classes.items()}


def written_classes() -> Classes:
    """A model wrote each student's answers one by one, without knowing the method."""
    classes = {}
    for file in sorted(HELD_OUT.glob("written/*.toml")):
        students = tomllib.loads(file.read_text(encoding="utf-8"))["student"]
        sources = {each["id"]: each["copied_from"] for each in students if "copied_from" in each}
        classes[file.stem] = {each["id"]: each["cells"] for each in students}, true_pairs(sources)
    return classes


def true_pairs(source_of: dict[str, str]) -> Pairs:
    """Two who copy from the same student are a pair too."""
    rings = {source: [source] for source in source_of.values()}
    for copier, source in source_of.items():
        rings[source].append(copier)
    return {pair for ring in rings.values() for pair in itertools.combinations(sorted(ring), 2)}


class Simulation:
    """Honest students draw from one small pool of model-written answers, so many of their answers coincide."""

    def __init__(self, master: Master, rng: random.Random) -> None:
        self.rng = rng
        self.cells = master.notebooks[0].cells
        self.pool: dict[str, list[str]] = defaultdict(list)
        for file in sorted(Path(__file__).parent.glob(f"blind/*/{master.name}.toml")):
            for answer in tomllib.loads(file.read_text(encoding="utf-8"))["answer"]:
                if _parses(answer["code"]):
                    self.pool[answer["exercise"]].append(answer["code"])
        for answers in self.pool.values():
            rng.shuffle(answers)
        self.questions = [cell.grade_id for cell in self.cells if cell.role == "written"]
        guide = (ROOT / "solutions" / master.name / "marking.md").read_text(encoding="utf-8")
        lesson = " ".join(cell.released for cell in self.cells if cell.role == "text")
        self.words = re.findall(r"[a-z]+", f"{guide} {lesson}".lower())
        self.guide_words = re.findall(r"[a-z]+", guide.lower())
        self.next_words = defaultdict(list)
        for word, following in itertools.pairwise([*self.words, self.words[0]]):
            self.next_words[word].append(following)

    def _sentence(self, length: int) -> str:
        """A Markov chain over the words of the lesson and its marking guide."""
        words = [self.rng.choice(self.guide_words)]
        while len(words) < length:
            words.append(self.rng.choice(self.next_words[words[-1]]))
        return " ".join(words)

    def honest(self) -> Answers:
        rng, answers = self.rng, {}
        for name, pool in self.pool.items():
            # By Zipf's law, a few answers are very common.
            code = renamed(rng.choices(pool, [1 / rank for rank in range(1, len(pool) + 1)])[0], rng)
            if rng.random() < 0.3:
                code = f"# {rng.choice([*STOCK_COMMENTS, self._sentence(7)])}\n{code}"
            answers[name] = code
        for name in self.questions:
            start = rng.randrange(0, len(self.guide_words), 20)
            stock_phrase = " ".join(self.guide_words[start : start + 6])
            answers[name] = f"{stock_phrase} {self._sentence(rng.randint(5, 30))}."
        return {name: text for name, text in answers.items() if rng.random() > 0.07}

    def copy(self, source: Answers) -> Answers:
        """Half of the copiers write their own sentences. A third also write some of their own code."""
        rng, answers = self.rng, self.honest()
        disguises = [*rng.sample(DISGUISES, 2), renamed, reformatted]
        share_of_code = rng.choice([1, 1, 0.7])
        copies_sentences = rng.random() < 0.5
        for name, text in source.items():
            if name in self.pool and rng.random() < share_of_code:
                for disguise in disguises:
                    text = disguise(text, rng)
                answers[name] = text
            elif name in self.questions and copies_sentences:
                words = [rng.choice(self.words) if rng.random() < 0.1 else word for word in text.split()]
                answers[name] = " ".join(words)
        return answers

    def whole_class(self, size: int, copiers: int) -> tuple[dict[str, Answers], Pairs]:
        """Each student's answers, and the true pairs."""
        work = {f"honest-{number}": self.honest() for number in range(size - copiers)}
        source_of = {f"copier-{number}": self.rng.choice(list(work)) for number in range(copiers)}
        work |= {copier: self.copy(work[source]) for copier, source in source_of.items()}
        return work, true_pairs(source_of)

    def hand_in(self, student: str, answers: Answers) -> HandIn:
        cells = [
            {
                "cell_type": cell.cell_type,
                "metadata": cell.metadata,
                "source": answers.get(cell.grade_id, cell.released),
            }
            for cell in self.cells
        ]
        return HandIn(student, {"work.ipynb": json.dumps({"cells": cells}).encode()})

    def copydetect_scores(self, work: dict[str, Answers]) -> dict[tuple[str, ...], float]:
        """With its default k and window, on each student's code, and the released code as boilerplate."""

        def fingerprint(code: str, boilerplate: list[int]) -> copydetect.CodeFingerprint:
            return copydetect.CodeFingerprint("work.py", 25, 1, boilerplate, fp=io.StringIO(code))

        released = list(fingerprint("\n".join(c.released for c in self.cells if c.cell_type == "code"), []).hashes)
        prints = {
            student: fingerprint("\n".join(answers.get(name, "") for name in self.pool), released)
            for student, answers in work.items()
        }
        pairs = itertools.combinations(sorted(work), 2)
        return {(a, b): min(copydetect.compare_files(prints[a], prints[b])[1]) for a, b in pairs}


def _parses(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True


def _best_cut(scores: dict[tuple[str, ...], float], truth: Pairs) -> Pairs:
    """The top pairs, as many as give the best F1. Only someone who knows the truth could choose this threshold."""
    ranked = sorted(scores, key=lambda pair: -scores[pair])
    hits = list(itertools.accumulate(pair in truth for pair in ranked))
    return set(ranked[: max(range(1, len(ranked) + 1), key=lambda count: hits[count - 1] / (count + len(truth)))])


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--students", default=100, show_default=True)
@click.option("--seed", default=2, show_default=True)
@click.option("--baseline/--no-baseline", default=True, help="Run copydetect, which is slow on a large class.")
@click.option("--pooled", is_flag=True, help="The held-out classes whose honest students share a few answers.")
def main(assignments: tuple[str], students: int, seed: int, baseline: bool, pooled: bool) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    held_out = pooled_classes() if pooled else written_classes()
    if assignments:
        held_out = {}
    for assignment in assignments or held_out:
        master = released_master(assignment)
        simulation = Simulation(master, random.Random(f"{assignment} {seed}"))
        work, truth = held_out.get(assignment) or simulation.whole_class(students, round(SHARE_OF_COPIERS * students))
        code_alone = {
            student: {k: v for k, v in each.items() if k in simulation.pool} for student, each in work.items()
        }
        classes = {
            "clusterlab": work,
            "clusterlab, code alone": code_alone,
            "honest": simulation.whole_class(len(work), 0)[0],
        }
        found: dict[str, Pairs] = {}
        seconds = {}
        for name, each in classes.items():
            hand_ins = list(itertools.starmap(simulation.hand_in, each.items()))
            start = time.process_time()
            found[name] = {pair.students for pair in possible_copies(hand_ins, master, [], Limits())}
            seconds[name] = time.process_time() - start
        click.echo(
            f"{assignment}: {seconds['clusterlab']:.1f} CPU s; {len(found.pop('honest'))} pairs if all are honest"
        )
        if baseline:
            scores = simulation.copydetect_scores(work)
            found["copydetect, default threshold"] = {pair for pair, score in scores.items() if score > 0.33}
            found["copydetect, best threshold"] = _best_cut(scores, truth)
        for name, pairs in found.items():
            counts[name].update(found=len(pairs), right=len(pairs & truth), true=len(truth))
    for name, count in counts.items():
        precision, recall = count["right"] / max(count["found"], 1), count["right"] / count["true"]
        click.echo(f"{name}: precision {precision:.1%}, recall {recall:.1%}", nl=False)
        click.echo(f" ({count['right']} right of {count['found']} found; {count['true']} true)")


if __name__ == "__main__":
    main()

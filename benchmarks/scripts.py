"""Translated scripts against GNU Octave, and the time that a translation takes.

Run ``python -m benchmarks.scripts``. The targets: loops over elements run at least twice as fast
as in Octave, and 200 lines translate in under 0.1 s. Each script times itself with tic and toc, so
the start of neither program counts.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from nnclone.translator import translate

FITNESS = """function f = fitness(x)
f = 0;
for d = 1:length(x)
    f = f + x(d)^2 - 10 * cos(2 * pi * x(d)) + 10;
end
"""
SWARM = """
count = 30; width = 10;
pop = 10 * rand(count, width) - 5; V = zeros(count, width); best = pop;
for i = 1:count
    score(i) = fitness(pop(i, :));
end
[lowest, leader] = min(score); top = pop(leader, :);
for round_ = 1:rounds
    for i = 1:count
        for d = 1:width
            V(i, d) = 0.7 * V(i, d) + 1.5 * rand * (best(i, d) - pop(i, d)) ...
                + 1.5 * rand * (top(d) - pop(i, d));
            if V(i, d) > 1
                V(i, d) = 1;
            elseif V(i, d) < -1
                V(i, d) = -1;
            end
            pop(i, d) = pop(i, d) + V(i, d);
        end
        now_ = fitness(pop(i, :));
        if now_ < score(i)
            score(i) = now_; best(i, :) = pop(i, :);
        end
        if now_ < lowest
            lowest = now_; top = pop(i, :);
        end
    end
    history(round_) = lowest;
end
"""
GENETIC = """
count = 30; width = 10;
people = struct('score', zeros(1, count), 'genes', []);
for i = 1:count
    people.genes(i, :) = 10 * rand(1, width) - 5;
    people.score(i) = fitness(people.genes(i, :));
end
history = [];
for generation = 1:rounds
    share = 1 ./ people.score; share = share / sum(share);
    chosen = [];
    for i = 1:count
        pick = rand;
        for j = 1:count
            pick = pick - share(j);
            if pick < 0
                break
            end
        end
        chosen = [chosen j];
    end
    genes = people.genes(chosen, :);
    for i = 1:count
        pair = ceil(rand(1, 2) * count); place = ceil(rand * width); mix = rand;
        a = genes(pair(1), place); b = genes(pair(2), place);
        genes(pair(1), place) = mix * b + (1 - mix) * a;
        genes(pair(2), place) = mix * a + (1 - mix) * b;
        if rand < 0.2
            genes(i, place) = genes(i, place) + (rand - 0.5) * (1 - generation / rounds)^2;
        end
    end
    people.genes = genes;
    for i = 1:count
        people.score(i) = fitness(genes(i, :));
    end
    history = [history; mean(people.score) min(people.score)];
end
"""
# Nothing is known of these values, so that almost every step is a call of `at` or its like.
UNPROVEN = """
for i = 1:30
    swarm(i).x = rand(1, 10); swarm(i).v = zeros(1, 10);
end
for k = 1:rounds
    for i = 1:30
        x = swarm(i).x; v = swarm(i).v;
        for d = 1:10
            v(d) = 0.7 * v(d) - 0.1 * rand * x(d);
            if abs(v(d)) > 0.05
                v(d) = v(d) / 2;
            end
            x(d) = x(d) + v(d);
        end
        swarm(i).x = x; swarm(i).v = v;
    end
end
"""
# Whole rows in each step. Octave is quick at these, so the target does not hold for them.
ROWS = """
for i = 1:30
    pop(i, :) = rand(1, 10); V(i, :) = zeros(1, 10); score(i) = sum(pop(i, :) .^ 2);
end
for k = 1:rounds
    [lowest, order] = sort(score); top = pop(order(1), :);
    for i = 1:30
        V(i, :) = 0.7 * V(i, :) + rand(1, 10) .* (top - pop(order(i), :));
        V(i, find(V(i, :) > 1)) = 1;
        x = pop(i, :) + V(i, :); x(x < -5) = -5;
        pop(i, :) = min(x, 5); score(i) = sum(x .^ 2);
    end
end
"""


def _in_python(script: Path) -> float:
    translation = translate(script)
    namespace: dict = {}
    for module in reversed(translation.modules):
        exec(module.text.replace("from fitness import fitness", ""), namespace)
    return float(namespace["seconds"])


def _in_octave(script: Path, octave: str) -> float:
    command = [octave, "--norc", "--quiet", "--eval", f"{script.stem}; disp(seconds)"]
    done = subprocess.run(command, cwd=script.parent, capture_output=True, text=True, check=True)
    return float(done.stdout)


def _translation_time(script: Path) -> float:
    start = time.perf_counter()
    translate(script)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    rounds = parser.parse_args().rounds
    octave = shutil.which("octave-cli") or shutil.which("octave")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "fitness.m").write_text(FITNESS)
        script = Path(folder, "search.m")
        searches = {"swarm": SWARM, "genetic": GENETIC, "unproven": UNPROVEN, "rows": ROWS}
        for name, text in searches.items():
            script.write_text(f"rounds = {rounds}; tic\n{text}\nseconds = toc;")
            ours = min(_in_python(script) for _ in range(3))
            print(f"{name:10} nnclone {ours:.3f} s", end="")
            if octave:
                theirs = min(_in_octave(script, octave) for _ in range(3))
                print(f", Octave {theirs:.3f} s: {theirs / ours:.1f} times as fast", end="")
            print()
        text = "rounds = 9;" + (SWARM + GENETIC) * 3
        script.write_text(text)
        seconds = min(_translation_time(script) for _ in range(5))
        print(f"{len(text.splitlines())} lines of such loops translate in {seconds:.3f} s")


if __name__ == "__main__":
    main()

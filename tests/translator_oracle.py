"""Random programs, in Octave and in Python. For a long run:

    PYTHONPATH=. python tests/translator_oracle.py FIRST_SEED COUNT

Octave tries a program's statements in turn, and keeps those that raise no error. The kept ones
must leave the same workspace here, with proofs and without. The last that Octave refused must
raise here too.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from octave import run_octave
from translator_programs import program
from translator_running import FalseFact, agree, checked_facts, described, execute, translated

COUNTERS = ("i", "j", "k", "ans")  # an empty loop empties its counter only where that is read later
# MATLAB leaves out an empty array that does not fit between brackets. Octave often does not.
MATLAB_ACCEPTS = re.compile(r"dimensions mismatch \(.*(\b0x|x0\b)")
NOT_TRIED = re.compile("ok|too large|out of memory")
DRIVER = r"""
1;
function text = described(x)
  if iscell(x)
    items = sprintf('%s,', cellfun(@described, x, 'UniformOutput', false){:});
  elseif isstruct(x)
    items = '';
    for k = 1:numel(x)
      entry = '';
      for name = sort(fieldnames(x))'
        if ~isempty(name), entry = [entry '["' name{1} '",' described(x(k).(name{1})) '],']; end
      end
      items = [items '[' entry(1:end-1) '],'];
    end
  elseif isempty(x) || is_function_handle(x)
    items = '';
  elseif ischar(x)
    items = sprintf('%d,', x);
  else
    items = sprintf('%.17g,', double([real(x(:)), imag(x(:))]).');
  end
  text = ['["' class(x) '",[' sprintf('%d,', size(x))(1:end-1) '],[' items(1:end-1) ']]'];
end
function attempt(start_, statements_, file_)
  eval(start_);
  for number_ = 1:numel(statements_)
    try
      eval(statements_{number_});
      if any([whos('-regexp', '^[A-Za-z]+$').bytes] > 20000), error('too large'); end
      start_ = [start_ "\n" statements_{number_}];
      fputs(file_, "ok\n");
    catch error_
      fputs(file_, [strrep(error_.message, "\n", ' ') "\n"]);
      clear -regexp ^[A-Za-z]+$
      eval(start_);
    end
  end
  workspace_ = struct();
  for name_ = who('-regexp', '^[A-Za-z]+$')'
    workspace_.(name_{1}) = eval(name_{1});
  end
  fputs(file_, [described(workspace_) "\n"]);
end
warning('off', 'all');
file = fopen('results.txt', 'w');
"""


def _quoted(text):
    return '"' + text.replace("\\", "\\\\").replace("\n", "\\n") + '"'


def in_octave(programs):
    """Return, for each program, each statement's error or 'ok', and the final workspace."""
    code = DRIVER
    for start, statements, function in programs:
        listed = ", ".join(map(_quoted, statements))
        code += f"eval({_quoted(function)}); attempt({_quoted(start)}, {{{listed}}}, file);\n"
    with tempfile.TemporaryDirectory() as folder:
        run_octave(code + "fclose(file);", Path(folder))
        lines = iter(Path(folder, "results.txt").read_text().splitlines())
    for _, statements, _ in programs:
        outcomes = [next(lines) for _ in statements]
        yield outcomes, dict(json.loads(next(lines).replace("Inf", "Infinity"))[2][0])


def in_python(statements, function, proofs):
    with checked_facts() as check_fact:
        translation = translated("\n".join([*statements, function]), proofs)
    workspace = execute(translation, check_fact=check_fact)
    return {name: described(value) for name, value in workspace.items()}


def differences(parts, outcomes, expected):
    """Give a (kind, detail) for each way in which we differ from Octave on one program."""
    start, statements, function = parts
    kept = [start, *(s for s, outcome in zip(statements, outcomes, strict=True) if outcome == "ok")]
    for proofs in (True, False):
        try:
            found = in_python(kept, function, proofs)
        except (Exception, FalseFact) as error:
            yield "error", f"proofs={proofs}: {error!r}"
            continue
        for name in sorted({*found, *expected}.difference(COUNTERS)):
            if not agree(found.get(name, "nothing"), expected.get(name, "nothing")):
                yield (
                    "value",
                    f"proofs={proofs}: {name} is {found.get(name)}, not {expected.get(name)}",
                )
    refused = [k for k, outcome in enumerate(outcomes) if not NOT_TRIED.match(outcome)]
    for k in refused[-1:]:
        try:
            in_python([*kept[: outcomes[:k].count("ok") + 1], statements[k]], function, True)
        except FalseFact:
            pass  # it ran, and gave something
        except Exception:
            continue
        kind = "lenient" if MATLAB_ACCEPTS.search(outcomes[k]) else "accepted"
        yield kind, f"{statements[k]} -> {outcomes[k]}"


def compare(seeds):
    """Give (seed, kind, detail) for each difference."""
    programs = [program(seed) for seed in seeds]
    for seed, parts, result in zip(seeds, programs, in_octave(programs), strict=True):
        for kind, detail in differences(parts, *result):
            yield seed, kind, detail


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    totals = Counter()
    for batch in range(first, first + count, 250):
        for seed, kind, detail in compare(range(batch, min(batch + 250, first + count))):
            totals[kind] += 1
            print(seed, kind, detail[:400], flush=True)
        print("done up to", batch + 250, file=sys.stderr, flush=True)
    print(count, "programs:", dict(totals))

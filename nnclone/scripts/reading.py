"""From a script's name to its translation, and the errors that name its lines."""

from pathlib import Path

from nnclone.files.atomic import FileName
from nnclone.translator import Translation, translate


class ScriptError(ValueError):
    """A script stopped. The message names the line of the .m file.

    Attributes
    ----------
    status : int
        The exit status of ``nnclone run``.
    """

    status = 1


class UnsupportedScriptError(ScriptError):
    """A script uses something that nnclone lacks, so none of it was run."""

    status = 3


def translation_of(script: FileName) -> Translation:
    """Translate a script, whose name may lack its ending as it does in MATLAB."""
    path = Path(script)
    if path.suffix.lower() == ".mlx":
        raise ValueError(f"{path} is a live script. Save it as a .m file in MATLAB first.")
    if path.suffix.lower() != ".m":
        if path.is_file() and not Path(f"{path}.m").is_file():
            raise ValueError(f"{path} is not a MATLAB script: its name does not end in .m.")
        path = Path(f"{path}.m")
    if not path.is_file():
        raise FileNotFoundError(f"There is no script {path}.")
    return translate(path.absolute())


def refusals_text(translation: Translation) -> str:
    """List all that could not be translated, each with its line."""
    return "\n".join(f"  {refusal}" for refusal in translation.refusals)

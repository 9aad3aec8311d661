"""Set up a virtual environment in .venv and run the tests in it. Arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path


def main():
    os.chdir(Path(__file__).resolve().parent.parent)
    home = Path(".venv").resolve()
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--editable", ".[test]"], check=True)
    return subprocess.run([python, "-m", "pytest", *sys.argv[1:]]).returncode


if __name__ == "__main__":
    sys.exit(main())

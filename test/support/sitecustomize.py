"""Python runs this at each start in the tests' own environment, which lasts for one run of the tests.

The probe is one file that compiles its modules from text, which takes a third of its start.
This keeps what it has compiled for the next start.
"""

import builtins
import contextlib
import marshal
import os
import sys
from importlib.util import source_hash

compile_anew = builtins.compile


def compile_once(source, filename, *args, **options):
    caller = sys._getframe(1)
    if caller.f_code.co_name != "exec_module" or "SOURCES" not in caller.f_globals:
        return compile_anew(source, filename, *args, **options)
    path = os.path.join(sys.prefix, source_hash(f"{sys.flags.optimize} {filename} {source}".encode()).hex())
    if os.path.exists(path):
        with open(path, "rb") as file:
            return marshal.loads(file.read())
    code = compile_anew(source, filename, *args, **options)
    # The rename shows other processes the whole file or none of it.
    draft = f"{path}.{os.getpid()}"
    with contextlib.suppress(OSError):
        with open(draft, "wb") as file:
            marshal.dump(code, file)
        os.replace(draft, path)
    return code


builtins.compile = compile_once

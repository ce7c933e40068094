// Under Node: in each archive of a folder, replace the modules that a page imports by their bytecode.
// Compiling them is most of Python's start in a browser, and only this same Python can do it ahead.
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/runtime", process.argv[2]);
pyodide.runPython(`
import py_compile, site, sys, zipfile
from pathlib import Path

for wheel in Path("/runtime").glob("*.whl"):
    zipfile.ZipFile(wheel).extractall(site.getsitepackages()[0])
import contourpy, numpy.ma, numpy.random
import csv, difflib, fractions, html, importlib.resources, json, statistics, symtable

files = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
imported = {file.replace(".zip/", "site-packages/").partition("site-packages/")[2] for file in files}
for path in [*Path("/runtime").glob("*.whl"), Path("/runtime/python_stdlib.zip")]:
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            if name in imported and name.endswith(".py"):
                Path("source").write_bytes(data)
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile("source", "code", name, doraise=True, invalidation_mode=mode)
                name, data = name + "c", Path("code").read_bytes()
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)
`);

// node pyodide.mjs FOLDER_OF_THE_NPM_PACKAGE PROJECT_ROOT
import { pathToFileURL } from "node:url";

const [home, root] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${home}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/project", root);
pyodide.globals.set("X", [[0], [0], [1], [1]]);
pyodide.globals.set("y", new Float64Array([0, 2, 3, 5]));
pyodide.runPython(`
import runpy, sys
sys.dont_write_bytecode = True
sys.path.insert(0, "/project")
runpy.run_path("/project/tests/hosts/scripts/bits.py")
from purelinreg import LinearRegression, summary
print(summary(LinearRegression().fit(X, y)))
`);

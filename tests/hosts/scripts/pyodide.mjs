// node pyodide.mjs FOLDER_OF_THE_NPM_PACKAGE PROJECT_ROOT FOLDER_OF_LINREG_PY
import { pathToFileURL } from "node:url";

const [home, root, bundle] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${home}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/project", root);
pyodide.mountNodeFS("/bundle", bundle);
pyodide.globals.set("X", [[0], [0], [1], [1]]);
pyodide.globals.set("y", new Float64Array([0, 2, 3, 5]));
pyodide.globals.set("table", { x: [0, 1, null, 2], y: [1, 3, 9, 5], g: ["a", "a", "a", null] });
pyodide.globals.set("row", { x: 10 });
pyodide.runPython(`
import js, json, runpy, sys
sys.dont_write_bytecode = True
sys.path.insert(0, "/bundle")
sys.argv[1:] = ["linreg"]
for script in "bits", "uses":
    runpy.run_path(f"/project/tests/hosts/scripts/{script}.py", run_name="__main__")
from linreg import LinearRegression, from_dict, lm, summary
print(summary(LinearRegression().fit(X, y)))
model = lm("y ~ x", table)
saved = js.JSON.parse(json.dumps(model.to_dict()))
print(model.dropped, lm("y ~ x", table, subset='g == "a"').dropped)
print(from_dict(saved).predict(row), from_dict(saved.to_py()).predict(row))
`);

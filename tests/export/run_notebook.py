"""Validates notebook.ipynb, runs it in a real Jupyter kernel, and prints what its cells print."""

import nbclient
import nbformat

notebook = nbformat.read("notebook.ipynb", as_version=nbformat.NO_CONVERT)
nbformat.validate(notebook)
try:
    nbclient.NotebookClient(notebook, timeout=300, startup_timeout=300).execute()
finally:
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            print(output.get("text", ""), end="")

"""What students and their editors do to a notebook. A cell is named by its `id`."""

import copy
import io
import json
import warnings
import zipfile


def cell(source, cell_type="code"):
    return {"cell_type": cell_type, "metadata": {}, "source": source}


def zipped(entries, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in entries.items() if isinstance(entries, dict) else entries:
            archive.writestr(name, content)
    return buffer.getvalue()


class Notebook:
    def __init__(self, data):
        self.data = copy.deepcopy(data)
        self.cells = self.data["cells"]
        for each in self.cells:
            each["source"] = "".join(each["source"])

    def saved(self):
        return json.dumps(self.data, indent=1, ensure_ascii=False).encode()

    def index(self, name):
        return [each.get("id") for each in self.cells].index(name)

    def source(self, name):
        return self.cells[self.index(name)]["source"]

    def change(self, name, **fields):
        self.cells[self.index(name)].update(fields)
        return self

    def write(self, name, source):
        return self.change(name, source=source)

    def append(self, name, source):
        return self.write(name, f"{self.source(name)}\n{source}")

    def replace(self, name, old, new):
        assert old in self.source(name)
        return self.write(name, self.source(name).replace(old, new))

    def insert(self, after, *cells):
        """At the end if `after` is None."""
        position = len(self.cells) if after is None else self.index(after) + 1
        self.cells[position:position] = cells
        return self

    def drop(self, *names):
        for name in names:
            del self.cells[self.index(name)]
        return self

    def copy(self, name, after, **fields):
        return self.insert(after, copy.deepcopy(self.cells[self.index(name)]) | {"id": f"copy-of-{name}"} | fields)

    def move(self, name, after):
        return self.insert(after, self.cells.pop(self.index(name)))

    def merge(self, name, into_next=False):
        """With the next cell. The result keeps the type and metadata of the one that was selected."""
        position = self.index(name)
        pair = self.cells[position : position + 2]
        self.cells[position : position + 2] = [pair[into_next] | {"source": "\n\n".join(c["source"] for c in pair)}]
        return self

    def split(self, name, *cursors, copy_metadata=True):
        """Before each of these texts, or at these offsets. JupyterLab copies the metadata; VS Code does not."""
        source, position = self.source(name), self.index(name)
        cuts = [0, *(source.index(each) if isinstance(each, str) else each for each in cursors), len(source)]
        first, *rest = (source[cuts[i] : cuts[i + 1]].strip("\n") for i in range(len(cuts) - 1))
        metadata = self.cells[position]["metadata"] if copy_metadata else {}
        return self.write(name, first).insert(name, *(cell(each) | {"metadata": metadata} for each in rest))

    def each_cell(self, **fields):
        """A field's value is a function of the cell."""
        for each in self.cells:
            each.update({key: value(each) for key, value in fields.items()})
        return self

    def nbgrader(self, name=None, **fields):
        for each in self.cells:
            if "nbgrader" in each["metadata"] and name in (None, each.get("id")):
                each["metadata"]["nbgrader"].update(fields)
        return self

    def top(self, **fields):
        self.data.update(fields)
        return self

    def without_ids(self):
        for each in self.cells:
            each.pop("id", None)
        return self

    def stripped(self):
        return self.each_cell(metadata=lambda _: {}).without_ids()

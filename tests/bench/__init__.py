"""The accuracy benchmark. docs/benchmarks.md has the method."""

import importlib
import pkgutil


def load_tasks(set_name):
    """Return the tasks of "tuning" or "test" by id, with the batches interleaved."""
    package = importlib.import_module(f".{set_name}_set", __name__)
    entries = [
        (index, batch.name, task)
        for batch in pkgutil.iter_modules(package.__path__)
        for index, task in enumerate(importlib.import_module(f".{batch.name}", package.__name__).TASKS)
    ]
    return {f"{batch}-{index}": task for index, batch, task in sorted(entries, key=lambda entry: entry[:2])}

from tests.storage.conftest import new_store, stack

__all__ = ["new_store", "stack"]

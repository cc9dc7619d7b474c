from tests.rules.conftest import review

__all__ = ["review"]

import pytest

from otw_plugins.retriever import hybrid
from otw_plugins.retriever.indexing import hybrid as projection
from support.retrieval import Library


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path, hybrid, projection)

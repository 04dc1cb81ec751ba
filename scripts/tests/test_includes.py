import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
# A file may include from its own layer and from earlier ones.
LAYERS = ["harness/",
          "test_common/formats/",
          "test_common/catalog/",
          ("test_common/accuracy/", "test_common/exact.h"),
          "test_common/simd/",
          "test_common/inputs/",
          "test_common/verify/",
          "test_common/codegen/",
          "test_common/execute/",
          "test_common/plan/",
          "test_common/diagnose/",
          "test_common/schedule/",
          "test_common/suite/",
          "test_common/builtins/",
          "test_conformance/"]


def get_layer(path):
    index, = (index for index, prefixes in enumerate(LAYERS) if path.startswith(prefixes))
    return index


def test_includes_point_one_way():
    sources = [path.relative_to(ROOT) for top in ("harness", "test_common", "test_conformance")
               for path in (ROOT / top).glob("**/*.[ch]")]
    includes = [(path.as_posix(), header) for path in sources if "tests" not in path.parts
                for header in re.findall(r'#include "(.+/.+)"', (ROOT / path).read_text())]
    assert len(includes) > len(sources)
    assert [pair for pair in includes if get_layer(pair[0]) < get_layer(pair[1])] == []

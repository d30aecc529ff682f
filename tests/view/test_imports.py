from graphlib import TopologicalSorter

import grimp


def test_no_module_of_the_view_imports_itself_by_way_of_others():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph("game", cache_dir=None)
    modules = graph.find_descendants("game.view")
    imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
    assert modules and modules <= set(TopologicalSorter(imports).static_order())  # a cycle raises

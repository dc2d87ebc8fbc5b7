def tree_map_only(kind, change, tree):
    if isinstance(tree, dict):
        return {key: tree_map_only(kind, change, it) for key, it in tree.items()}
    if isinstance(tree, (list, tuple)):
        return type(tree)(tree_map_only(kind, change, it) for it in tree)
    return change(tree) if isinstance(tree, kind) else tree

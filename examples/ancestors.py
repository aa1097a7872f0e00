"""Prints the likeliest DNA at the root under Jukes and Cantor's model, with DendroPy's readers.

python3 ancestors.py ALIGNMENT.fasta TREE.nwk
"""

import sys

import dendropy
import numpy as np

import hmsx


def main(alignment_path: str, tree_path: str) -> None:
    alignment = dendropy.DnaCharacterMatrix.get(path=alignment_path, schema="fasta")
    tree = dendropy.Tree.get(
        path=tree_path,
        schema="newick",
        taxon_namespace=alignment.taxon_namespace,
        preserve_underscores=True,
    )

    leaves = tree.leaf_nodes()
    nodes = leaves + list(tree.postorder_internal_node_iter())
    numbers = {node: number for number, node in enumerate(nodes)}
    parents = [numbers.get(node.parent_node, -1) for node in nodes]
    lengths = [node.edge_length or 0 for node in nodes]
    # Any other letter is taken as unknown, which is -1.
    tips = [["ACGT".find(state.symbol) for state in alignment[leaf.taxon]] for leaf in leaves]

    q = (np.ones((4, 4)) - 4 * np.eye(4)) / 3
    frequencies = np.full(4, 0.25)
    like = hmsx.Likelihood(tips, states=4)
    print(f"log-likelihood: {like.log_likelihood(parents, lengths, q, frequencies):.6f}")
    root = like.state_posteriors(parents, lengths, q, frequencies, nodes=[len(nodes) - 1])[0]
    print("root:", "".join("ACGT"[state] for state in root.argmax(axis=1)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""Ridge regression on pairs of objects, without forming a Kronecker product.

Labels form a matrix: entry (i, j) belongs to object i of the first side and j of the second.
"""

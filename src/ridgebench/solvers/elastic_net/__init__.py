"""The elastic net: ½·mean of wᵢ·residualᵢ² + l1·‖β‖₁ + ½·l2·‖β‖², along a path of penalties."""

from ridgebench.solvers.elastic_net.problem import ElasticNetProblem, Path
from ridgebench.solvers.elastic_net.settings import Settings

__all__ = ["ElasticNetProblem", "Path", "Settings"]

from .kernel import KernelPredictor as KernelPredictor
from .linear import LinearPredictor as LinearPredictor
from .pairwise import KernelPairwisePredictor as KernelPairwisePredictor
from .pairwise import LinearPairwisePredictor as LinearPairwisePredictor

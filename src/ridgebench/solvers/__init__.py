"""The mathematics, on plain arrays that the caller has already checked."""

"""The paper's three automatic counters. `analysis.sources` names them."""

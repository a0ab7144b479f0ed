//! The scene that the benchmarks time, for the solver and for a rapier ragdoll.

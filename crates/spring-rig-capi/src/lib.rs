//! spring-rig behind a C interface.

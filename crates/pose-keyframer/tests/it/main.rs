//! Scripts are read, refused and played as the manual says.

mod reading;

//! New, or already there.

//! Smalt.

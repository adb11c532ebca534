//! Smalt's shader transforms, and the kit for writing more.

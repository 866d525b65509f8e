//! Parsing of source files, shared by the layers that read code.

//! The conformance layer: reading plans, and holding a site to them with and without a model.

mod reading;

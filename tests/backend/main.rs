//! Apps with a database and accounts.

mod servers;
mod supabase;
#[path = "../support/mod.rs"]
mod support;

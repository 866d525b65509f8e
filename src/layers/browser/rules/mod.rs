//! The kinds of failure that the browser layer reports.

pub mod blank_page;
pub mod broken_restart;
pub mod broken_value;
pub mod covered_control;
pub mod dead_control;
pub mod dropped_field;
pub mod failed_journey;
pub mod failed_request;
pub mod false_thanks;
pub mod form_only_reloads;
pub mod frozen_page;
pub mod ignored_input;
pub mod no_sound;
pub mod stale_total;
pub mod stuck_score;
pub mod uncaught_error;
pub mod useless_upgrade;
pub mod wrong_effect;

use crate::layers::Rule;

pub const RULES: &[&Rule] = &[
    &dead_control::RULE,
    &wrong_effect::RULE,
    &covered_control::RULE,
    &uncaught_error::RULE,
    &failed_request::RULE,
    &blank_page::RULE,
    &frozen_page::RULE,
    &broken_value::RULE,
    &stale_total::RULE,
    &form_only_reloads::RULE,
    &false_thanks::RULE,
    &dropped_field::RULE,
    &failed_journey::RULE,
    &ignored_input::RULE,
    &stuck_score::RULE,
    &no_sound::RULE,
    &broken_restart::RULE,
    &useless_upgrade::RULE,
];

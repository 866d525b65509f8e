//! What every part of a workflow job reads.

use super::api::Api;
use super::event::WorkflowEvent;
use super::inputs::Inputs;
use super::runner::Runner;

pub struct Job {
    pub runner: Runner,
    pub inputs: Inputs,
    pub api: Api,
    pub event: WorkflowEvent,
}

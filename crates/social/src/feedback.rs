//! What a realizer tells its planner, by the standard's names.

use serde::Serialize;

/// One piece of feedback. An `id` is a block's, and then any behaviour's and point's, with colons between.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Feedback {
    /// A block has been scheduled. It starts and ends so many seconds after this.
    PredictionFeedback { id: String, start: f64, end: f64 },
    /// A block starts or ends.
    BlockProgress { id: String },
    /// A behaviour is at a sync point, `time` seconds into its block.
    SyncPointProgress { id: String, time: f64 },
    /// Something is left out.
    WarningFeedback {
        id: String,
        #[serde(rename = "type")]
        fault: Fault,
        description: String,
    },
}

/// Why something is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[allow(missing_docs, reason = "these are the standard's")]
pub enum Fault {
    ParsingFailure,
    NoSuchTarget,
    ImpossibleToSchedule,
    BehaviorTypeNotSupported,
    CustomBehaviourNotSupported,
    CustomAttributeNotSupported,
    CannotCreateBehavior,
}

pub(crate) type Refusal = (Fault, String);

pub(crate) fn warning(id: String, (fault, description): Refusal) -> Feedback {
    Feedback::WarningFeedback { id, fault, description }
}

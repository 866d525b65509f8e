//! GitHub: the event, the preview, the comment, the check run and the side branch.
